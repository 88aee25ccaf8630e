//! Runs a kernel on the device that the first argument names, or on any.

use devicertl_host::{Device, Result, Shape, include_kernels};

fn distances(device: Device, points: &[[f32; 2]]) -> Result<Vec<f32>> {
    let program = device.load(include_kernels!())?;
    let (points, mut out) = (device.upload(points)?, device.zeros(points.len())?);
    let shape = Shape::covering(points.len());
    program.launch(kernels::distances, shape, (&points, &mut out))?;
    out.to_vec()
}

fn main() -> Result<()> {
    let device = Device::choose(&std::env::args().nth(1).unwrap_or("any".into()))?;
    let distances = distances(device, &[[3.0, 4.0], [5.0, 12.0]])?;
    println!("{distances:?} on {}", device.info());
    Ok(())
}

#[test]
fn both_vendors_code_agrees() -> Result<()> {
    for name in ["virtual32", "virtual64"] {
        assert_eq!(distances(Device::choose(name)?, &[[8.0, 15.0]])?, [17.0]);
    }
    Ok(())
}
