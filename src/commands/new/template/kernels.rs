//! The code that runs on the GPU.

#![no_std]

use devicertl_kernel::prelude::*;

/// The distance of each point from the origin.
#[kernel]
pub fn distances(points: &[[f32; 2]], out: Partitioned<f32>) {
    for (i, distance) in out {
        let [x, y] = points[i];
        *distance = (x * x + y * y).sqrt();
    }
}
