//! The kernels of the examples.

#![no_std]

use devicertl_kernel::math::mul_add;
use devicertl_kernel::{Atomic, Partitioned, Reduction, grid, kernel, shared, team};

/// `y = a * x + y`.
#[kernel]
pub fn saxpy(a: f32, x: &[f32], y: Partitioned<f32>) {
    for (i, y) in y {
        *y = mul_add(a, x[i], *y);
    }
}

/// The dot product of `x` and `y`.
#[kernel]
pub fn dot(x: &[f64], y: &[f64], product: Reduction<f64>) {
    assert!(x.len() == y.len());
    let mine = grid::indices(0..x.len()).map(|i| x[i] * y[i]).sum();
    product.reduce(mine, |a, b| a + b);
}

/// The side of the square of `c` that a team of [`matmul`] computes at a time.
pub const TILE: usize = 16;

/// `c = a * b`, for matrices of `n` rows and columns. A team has one thread for each element of a tile.
#[kernel]
pub fn matmul(n: usize, a: &[f32], b: &[f32], c: &[Atomic<f32>]) {
    assert!(team::size() == TILE * TILE);
    let a_tile = shared!([f32; TILE * TILE] = 0.0);
    let b_tile = shared!([f32; TILE * TILE] = 0.0);
    let (y, x) = (team::thread() / TILE, team::thread() % TILE);
    let element = |matrix: &[f32], row, column| match row < n && column < n {
        true => matrix[row * n + column],
        false => 0.0,
    };

    let tiles = n.div_ceil(TILE);
    for tile in grid::distribute(0..tiles * tiles) {
        let (row, column) = (tile / tiles * TILE + y, tile % tiles * TILE + x);
        let mut sum = 0.0;
        for start in (0..n).step_by(TILE) {
            a_tile[team::thread()].store(element(a, row, start + x));
            b_tile[team::thread()].store(element(b, start + y, column));
            team::barrier();
            for k in 0..TILE {
                sum = mul_add(
                    a_tile[y * TILE + k].load(),
                    b_tile[k * TILE + x].load(),
                    sum,
                );
            }
            team::barrier();
        }
        if row < n && column < n {
            c[row * n + column].store(sum);
        }
    }
}
