//! `nbody [DEVICE]`: one step of bodies that attract each other.

use devicertl_host::{Result, Shape, TeamShared};
use example_kernels::{Body, SOFTENING, advance, gravity};

const BODIES: usize = 300;
const TIME: f32 = 0.01;

/// The acceleration of `own` along `axis`.
fn expected(bodies: &[Body], own: &Body, axis: usize) -> f32 {
    let pull = |other: &Body| {
        let towards = [0, 1, 2].map(|axis| other.position[axis] - own.position[axis]);
        let square = SOFTENING + towards.iter().map(|it| it * it).sum::<f32>();
        other.mass * towards[axis] * square.powf(-1.5)
    };
    bodies.iter().map(pull).sum()
}

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let on_a_helix = |i| {
        let angle = i as f32 / 10.0;
        Body {
            position: [angle.cos(), angle.sin(), angle / 5.0],
            mass: 1.0,
        }
    };
    let start = Vec::from_iter((0..BODIES).map(on_a_helix));
    let mut bodies = device.upload(&start)?;
    let (mut accelerations, mut velocities) = (device.zeros(BODIES)?, device.zeros(BODIES)?);

    let (stream, shape) = (device.stream()?, Shape::covering(BODIES));
    stream.launch(
        &program,
        gravity,
        shape,
        (&bodies, &mut accelerations, TeamShared(shape.threads)),
    )?;
    stream.launch(
        &program,
        advance,
        shape,
        (TIME, &accelerations, &mut velocities, &mut bodies),
    )?;

    let moved = bodies.to_vec()?;
    for (before, after) in start.iter().zip(&moved) {
        let error = |axis: usize| {
            after.position[axis]
                - before.position[axis]
                - TIME * TIME * expected(&start, before, axis)
        };
        assert!((0..3).all(|axis| error(axis).abs() < 1e-5), "{after:?}");
    }
    println!("the lowest body rose by {:.4}", moved[0].position[2]);
    Ok(())
}
