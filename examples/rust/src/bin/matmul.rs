//! `matmul [DEVICE]`: a matrix product, by tiles in team-shared memory.

use devicertl_host::{Result, Shape};
use example_kernels::{TILE, matmul};

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let n = 50_usize;
    let [a, b] = [7, 11].map(|period| Vec::from_iter((0..n * n).map(|i| (i % period) as f32)));
    let mut c = device.zeros(n * n)?;

    let shape = Shape::new(n.div_ceil(TILE).pow(2), TILE * TILE);
    program.launch(
        matmul,
        shape,
        (n, &device.upload(&a)?, &device.upload(&b)?, &mut c),
    )?;

    let c = c.to_vec()?;
    let expected = |i: usize| {
        (0..n)
            .map(|k| a[i / n * n + k] * b[k * n + i % n])
            .sum::<f32>()
    };
    assert!((0..n * n).all(|i| c[i] == expected(i)));
    println!("trace = {}", c.iter().step_by(n + 1).sum::<f32>());
    Ok(())
}
