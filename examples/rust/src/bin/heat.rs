//! `heat [DEVICE]`: warms a plate from one edge, until it hardly changes.

use devicertl_host::{Result, Shape};
use example_kernels::heat;

const SIDE: usize = 21;

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let extent = [SIDE, SIDE];
    let (mut old, mut new) = (device.zeros(SIDE * SIDE)?, device.zeros(SIDE * SIDE)?);
    old.slice_mut(..SIDE).fill(100.0)?;

    let (mut steps, mut residual) = (0, f64::INFINITY);
    while residual > 1e-3 {
        let arguments = (old.view(extent)?, new.view_mut(extent)?, &mut residual);
        program.launch(heat, Shape::tiling(extent, [32, 4]), arguments)?;
        std::mem::swap(&mut old, &mut new);
        steps += 1;
    }

    // By symmetry, each of the four edges gives the centre a quarter of its temperature.
    let centre = old.to_vec()?[SIDE * SIDE / 2];
    assert!((centre - 25.0).abs() < 0.1, "{centre}");
    println!("the centre is at {centre:.1} after {steps} steps");
    Ok(())
}
