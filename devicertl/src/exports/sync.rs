//! Barriers, locks, and constructs that one thread runs.

use core::ffi::c_void;

use super::{Location, Region, slice_mut};
use crate::arch::{Device, Gpu, LaneMask, Scope, Target};
use crate::parallel;
use crate::sync::lock::Lock;
use crate::tasking::nest_lock::NestLock;
use crate::workshare::copyprivate::{self, Assignment, CopyFn};

export! {
    fn __kmpc_barrier(_: Location, region: Region) { parallel::barrier(region) }

    fn __kmpc_cancel_barrier(_: Location, region: Region) -> i32 {
        parallel::barrier(region);
        0
    }

    fn __kmpc_flush(_: Location) { Device::fence() }
    fn __kmpc_warp_active_thread_mask() -> u64 { Target::active_lanes().0 }
    fn __kmpc_syncwarp(lanes: u64) { Target::sync_lanes(LaneMask(lanes)) }

    /// Choosing a thread leaves no state, so these three have nothing to end.
    fn __kmpc_master(_: Location, region: Region) -> i32 { (region.rank().index == 0).into() }
    fn __kmpc_end_master(_: Location, _: Region) {}
    fn __kmpc_masked(_: Location, region: Region, filter: u32) -> i32 { (region.rank().index == filter).into() }
    fn __kmpc_end_masked(_: Location, _: Region) {}
    fn __kmpc_single(_: Location, region: Region) -> i32 { (region.rank().index == 0).into() }
    fn __kmpc_end_single(_: Location, _: Region) {}

    fn __kmpc_copyprivate(_: Location, _: Region, list_bytes: usize, list: *mut *mut c_void, copy: CopyFn, is_source: i32) {
        // flang gives no size, and one variable in place of a list.
        let (mut only, is_list) = ([list.cast()], list_bytes != 0);
        let variables = if is_list { slice_mut(list, list_bytes / size_of::<usize>()) } else { &mut only };
        copyprivate::broadcast(variables, Assignment { copy, is_list }, is_source != 0);
    }

    fn __kmpc_critical(_: Location, _: Region, name: *mut u32) { Lock::at(name).acquire() }
    fn __kmpc_critical_with_hint(_: Location, _: Region, name: *mut u32, _hint: i32) { Lock::at(name).acquire() }
    fn __kmpc_end_critical(_: Location, _: Region, name: *mut u32) { Lock::at(name).release() }

    fn omp_init_lock(lock: *mut u32) { Lock::at(lock).set_value(0) }
    fn omp_init_lock_with_hint(lock: *mut u32, _hint: i32) { Lock::at(lock).set_value(0) }
    fn omp_destroy_lock(lock: *mut u32) { Lock::at(lock).destroy() }
    fn omp_set_lock(lock: *mut u32) { Lock::at(lock).acquire() }
    fn omp_test_lock(lock: *mut u32) -> i32 { Lock::at(lock).try_acquire().into() }
    fn omp_unset_lock(lock: *mut u32) { Lock::at(lock).release() }

    fn omp_init_nest_lock(lock: *mut u32) { NestLock::at(lock).init() }
    fn omp_init_nest_lock_with_hint(lock: *mut u32, _hint: i32) { NestLock::at(lock).init() }
    fn omp_destroy_nest_lock(lock: *mut u32) { NestLock::at(lock).destroy() }
    fn omp_set_nest_lock(lock: *mut u32) { NestLock::at(lock).set() }
    fn omp_test_nest_lock(lock: *mut u32) -> u32 { NestLock::at(lock).test() }
    fn omp_unset_nest_lock(lock: *mut u32) { NestLock::at(lock).unset() }
}
