//! The Rust kernels of the benchmark. Their twins are in `twins/rust.cu`.

#![no_std]

use devicertl_kernel::algorithms::{Sum, reduce, scan, sort};
use devicertl_kernel::prelude::*;
pub use example_kernels::*;

instantiate!(reduce::<u32, Sum>, scan::<u32, Sum>, sort::<u32>);

/// Shows what a launch costs.
#[kernel]
pub fn empty(_data: Partitioned<f32>) {}

/// `out = a * x + y`. Unlike the example's, it gives the same result however often it runs.
#[kernel]
pub fn saxpy_into(out: Partitioned<f32>, a: f32, x: &[f32], y: &[f32]) {
    for (i, out) in out {
        *out = a.mul_add(x[i], y[i]);
    }
}
