//! LLVM's `ompx.h`, for kernels in the style of CUDA. They never start the runtime, so nothing here
//! uses its state.

use core::ffi::c_void;

use crate::arch::{Axis, Gpu, LaneMask, Scope, Target, Team};
use crate::debug::stop;
use crate::environment::DYNAMIC_SHARED;
use crate::mapping::warp_width;
use crate::sync::warp;

const SEQ_CST: i32 = 5;

#[inline(always)]
fn axis(number: i32) -> Axis {
    match number {
        0 => Axis::X,
        1 => Axis::Y,
        2 => Axis::Z,
        _ => stop!("there is no dimension %ld: they are 0, 1 and 2", number),
    }
}

/// A barrier already orders the team's accesses, which covers every weaker ordering.
fn order(ordering: i32) {
    if ordering == SEQ_CST {
        Team::fence();
    }
}

/// # Safety
/// Any bits are a `T`.
unsafe fn shuffle_down<T: Copy>(lanes: u64, value: T, distance: u32, width: u32) -> T {
    let last_of_segment = Target::lane() | (width.min(warp_width()).max(1) - 1);
    // SAFETY: the caller vouches for it.
    unsafe { warp::shuffle_down(LaneMask(lanes), value, distance, last_of_segment) }
}

export! {
    fn ompx_thread_id(dimension: i32) -> u32 { Target::thread_id(axis(dimension)) }
    fn ompx_block_dim(dimension: i32) -> u32 { Target::thread_count(axis(dimension)) }
    fn ompx_block_id(dimension: i32) -> u32 { Target::team_id(axis(dimension)) }
    fn ompx_grid_dim(dimension: i32) -> u32 { Target::team_count(axis(dimension)) }

    fn ompx_sync_block_acq_rel() { Target::aligned_barrier() }

    fn ompx_sync_block(ordering: i32) {
        order(ordering);
        Target::aligned_barrier();
    }

    fn ompx_sync_block_divergent(ordering: i32) {
        order(ordering);
        Target::barrier();
    }

    fn ompx_ballot_sync(lanes: u64, vote: i32) -> u64 { Target::ballot(LaneMask(lanes), vote != 0).0 }
    fn ompx_shfl_down_sync_i(lanes: u64, value: i32, by: u32, width: u32) -> i32 { shuffle_down(lanes, value, by, width) }
    fn ompx_shfl_down_sync_l(lanes: u64, value: i64, by: u32, width: u32) -> i64 { shuffle_down(lanes, value, by, width) }
    fn ompx_shfl_down_sync_f(lanes: u64, value: f32, by: u32, width: u32) -> f32 { shuffle_down(lanes, value, by, width) }
    fn ompx_shfl_down_sync_d(lanes: u64, value: f64, by: u32, width: u32) -> f64 { shuffle_down(lanes, value, by, width) }

    fn __kmpc_get_dynamic_shared() -> *mut c_void { (&raw mut DYNAMIC_SHARED).cast() }
    fn llvm_omp_get_dynamic_shared() -> *mut c_void { __kmpc_get_dynamic_shared() }
    fn llvm_omp_target_dynamic_shared_alloc() -> *mut c_void { __kmpc_get_dynamic_shared() }
}
