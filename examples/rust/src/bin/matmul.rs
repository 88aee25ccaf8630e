//! `matmul [DEVICE]`: a matrix product by tiles, generic over its element and its tile.

use devicertl_host::{Program, Result, Shape};
use devicertl_kernel::math::Float;
use example_kernels::matmul;

const N: usize = 50;

/// The trace of a product whose every element has been checked.
fn trace<T: Float, const TILE: usize>(program: &Program) -> Result<T> {
    let device = program.device();
    let [a, b] =
        [7, 11].map(|period| Vec::from_iter((0..N * N).map(|i| T::from((i % period) as f32))));
    let (on_a, on_b, mut on_c) = (device.upload(&a)?, device.upload(&b)?, device.zeros(N * N)?);

    program.launch(
        matmul::<T, TILE>,
        Shape::tiling([N, N], [TILE, TILE]),
        (
            on_a.view([N, N])?,
            on_b.view([N, N])?,
            on_c.view_mut([N, N])?,
        ),
    )?;

    let c = on_c.to_vec()?;
    let expected = |i: usize| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum();
    assert!((0..N * N).all(|i| c[i] == expected(i)));
    Ok(c.into_iter().step_by(N + 1).sum())
}

fn main() -> Result<()> {
    let (_, program) = devicertl_examples::start()?;
    let (single, double) = (trace::<f32, 16>(&program)?, trace::<f64, 8>(&program)?);
    println!("trace = {single} in f32, {double} in f64");
    Ok(())
}
