//! All the threads of a launch.

use core::ops::Range;

use devicertl::arch::{Device, Gpu, Scope, Target};
use devicertl::mapping::{self, Rank};

use crate::Indices;
use crate::dimensions::xyz;

/// This thread's place in the grid, from 0.
#[inline]
pub fn thread() -> usize {
    rank().index as usize
}

/// The threads in the grid.
#[inline]
pub fn size() -> usize {
    rank().count as usize
}

/// The teams in the grid.
#[inline]
pub fn teams() -> usize {
    mapping::teams() as usize
}

/// This thread's place along each axis of the grid, from 0.
#[inline]
pub fn thread_xyz() -> [usize; 3] {
    xyz(|axis| Target::team_id(axis) * Target::thread_count(axis) + Target::thread_id(axis))
}

/// The threads along each axis of the grid.
#[inline]
pub fn size_xyz() -> [usize; 3] {
    xyz(|axis| Target::team_count(axis) * Target::thread_count(axis))
}

/// The teams along each axis of the grid.
#[inline]
pub fn teams_xyz() -> [usize; 3] {
    xyz(Target::team_count)
}

/// This thread's part of a loop that the whole grid shares, like OpenMP's `distribute parallel
/// for`.
///
/// To add up many elements in each thread, prefer `sum` or `fold` to a `for` loop: they unroll.
#[inline]
pub fn indices(range: Range<usize>) -> Indices {
    Indices::partitioned(range, rank())
}

/// This team's part of a loop that the teams share, like OpenMP's `distribute`. All threads of a
/// team get the same indices, so the loop may hold barriers.
///
/// ```
/// # use devicertl_kernel::{Atomic, grid, kernel, team};
/// #[kernel]
/// fn row_sums(matrix: &[f32], width: usize, sums: &[Atomic<f32>]) {
///     for row in grid::distribute(0..sums.len()) {
///         let mine = team::indices(0..width).map(|column| matrix[row * width + column]).sum();
///         if let Some(sum) = team::reduce(mine, |a: f32, b| a + b) {
///             sums[row].store(sum);
///         }
///     }
/// }
/// ```
#[inline]
pub fn distribute(range: Range<usize>) -> Indices {
    Indices::partitioned(range, Rank::in_grid())
}

/// Every thread of the grid sees this thread's accesses before the call ahead of those after it.
#[inline]
pub fn fence() {
    Device::fence();
}

/// This thread's rank in the grid. It cannot overflow: the host refuses 2³² threads or more.
#[inline]
fn rank() -> Rank {
    let threads = mapping::threads();
    Rank {
        index: mapping::team() * threads + mapping::thread(),
        count: mapping::teams() * threads,
    }
}
