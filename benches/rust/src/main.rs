//! Times Rust's saxpy and dot, on the data and by the protocol of `measure/`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use bench_kernels::{dot, saxpy_into};
use devicertl_host::{Device, Result, Shape, include_kernels};

const N: usize = 1 << 25;

unsafe extern "C" {
    fn bench_turn(name: *const c_char) -> bool;
    safe fn bench_start() -> bool;
    fn bench_stop(result: *const c_void, size: usize);
    safe fn bench_report(correct: bool);
}

fn turn(name: &CStr) -> bool {
    // SAFETY: it is a C string.
    unsafe { bench_turn(name.as_ptr()) }
}

fn stop<T>(result: &T) {
    // SAFETY: the result has that size.
    unsafe { bench_stop(ptr::from_ref(result).cast(), size_of::<T>()) }
}

/// The array `seed` of `measure/data.h`.
fn samples<T: From<u16>>(seed: u32) -> Vec<T> {
    let sample = |i: u32| {
        let mixed = [(16, 0x7feb_352d), (15, 0x846c_a68b), (16, 1)]
            .into_iter()
            .fold(
                i.wrapping_add(seed.wrapping_mul(0x9e37_79b9)),
                |x, (shift, factor)| (x ^ x >> shift).wrapping_mul(factor),
            );
        T::from(1 + (mixed >> 24) as u16)
    };
    (0..N as u32).map(sample).collect()
}

fn main() -> Result<()> {
    let gpu = Device::by_index(0)?;
    let program = gpu.load(include_kernels!())?;

    let (xs, ys) = (samples::<f32>(1), samples::<f32>(2));
    let (x, y) = (gpu.upload(&xs)?, gpu.upload(&ys)?);
    let wanted: Vec<_> = xs.iter().zip(&ys).map(|(x, y)| 3.0 * x + y).collect();
    while turn(c"rust/saxpy_2^25") {
        let mut out = gpu.zeros(N)?;
        while bench_start() {
            program.launch(saxpy_into, Shape::covering(N), (&mut out, 3.0, &x, &y))?;
            stop(&());
        }
        bench_report(out.to_vec()? == wanted);
    }

    let (xs, ys) = (samples::<f64>(1), samples::<f64>(2));
    let (x, y) = (gpu.upload(&xs)?, gpu.upload(&ys)?);
    let wanted: f64 = xs.iter().zip(&ys).map(|(x, y)| x * y).sum();
    while turn(c"rust/dot_2^25") {
        let mut correct = true;
        while bench_start() {
            let mut product = 0.0;
            program.launch(dot, Shape::filling(gpu.info()), (&x, &y, &mut product))?;
            stop(&product);
            correct &= product == wanted;
        }
        bench_report(correct);
    }
    Ok(())
}
