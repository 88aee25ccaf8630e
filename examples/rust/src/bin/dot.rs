//! `dot [DEVICE]`: a reduction over the whole grid.

use devicertl_host::{Result, Shape};

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let n = 100_000;
    let x = device.upload(&Vec::from_iter((1..=n).map(|i| i as f64)))?;
    let y = device.upload(&vec![2.0; n])?;

    let mut product = 0.0;
    program.launch(
        example_kernels::dot,
        Shape::filling(device.info()),
        (&x, &y, &mut product),
    )?;

    assert_eq!(product, (n * (n + 1)) as f64);
    println!("x . y = {product}");
    Ok(())
}
