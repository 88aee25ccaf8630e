//! `saxpy [DEVICE]`: one thread for each element of a vector.

use devicertl_host::{Result, Shape};

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let n = 100_000;
    let x = device.upload(&Vec::from_iter((0..n).map(|i| i as f32)))?;
    let mut y = device.upload(&vec![1.0; n])?;

    program.launch(
        example_kernels::saxpy,
        Shape::covering(n),
        (2.0, &x, &mut y),
    )?;

    let y = y.to_vec()?;
    assert!((0..n).all(|i| y[i] == (2 * i + 1) as f32));
    println!("y[{}] = {}", n - 1, y[n - 1]);
    Ok(())
}
