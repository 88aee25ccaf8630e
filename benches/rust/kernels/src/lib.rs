//! The Rust kernels of the benchmark. Their twins are in `twins/rust.cu`.

#![no_std]

use devicertl_kernel::math::mul_add;
use devicertl_kernel::{Partitioned, kernel};
pub use example_kernels::dot;

/// `out = a * x + y`. Unlike the example's, it gives the same result however often it runs.
#[kernel]
pub fn saxpy_into(out: Partitioned<f32>, a: f32, x: &[f32], y: &[f32]) {
    for (i, out) in out {
        *out = mul_add(a, x[i], y[i]);
    }
}
