//! The start and the end of a kernel.

use core::ffi::c_void;

use devicertl_abi::environment::Configuration;

use super::workers;
use crate::arch::{Gpu, Target};
use crate::mapping::per_file;
use crate::state::usage::{self, Feature};
use crate::state::{globalized, launch, slab, task_state, team};
use crate::sync::lock;
use crate::{reduction, tasking, workshare};

/// Initialises the team's state. The optimiser drops each store that the kernel never reads.
///
/// # Safety
/// One thread calls it with the kernel's own environments, and a barrier follows before any other
/// thread uses the runtime.
#[inline(always)]
pub unsafe fn start(kernel: &Configuration, environment: *mut c_void) {
    // SAFETY: each of these has the same contract.
    unsafe {
        team::start(kernel);
        task_state::reset();
        lock::reset();
        usage::reset();
        slab::reset();
        workshare::doacross::reset();
        launch::start(environment);
        reduction::grid::start(kernel);
    }
}

/// # Safety
/// Each thread that runs the kernel's body calls it once, after the team has been initialised.
#[inline(always)]
pub unsafe fn enter_body() {
    team::enter_body();
    // SAFETY: the thread has no globalized variables yet.
    unsafe { globalized::reset() }
}

/// Frees what the team took from the heap, and lets a generic kernel's workers return.
///
/// # Safety
/// Each thread that ran the kernel's body calls it, as its last use of the runtime.
#[inline(always)]
pub unsafe fn end() {
    // SAFETY: the kernel's implicit task has ended.
    unsafe { tasking::end_implicit_task() };
    if !team::is_spmd() {
        // SAFETY: this is the main thread, and no region is open.
        unsafe { workers::dismiss() }
    }
    // All threads run the same code outside regions, so they agree on whether slabs were used.
    if Feature::Slabs.is_used() {
        if team::is_spmd() {
            // Thread 0 hands the slabs on to other teams.
            Target::prepare_relay();
            // The other threads have finished with their slabs before these are freed.
            Target::aligned_barrier();
        }
        if team::is_main_thread() {
            // SAFETY: the other threads have passed the barrier above, or have been dismissed.
            unsafe { slab::release_all() }
        }
    }
    if team::may_leave_file() {
        per_file::end_leaving_kernel(|| {
            let is_main = team::is_main_thread();
            if team::is_spmd() {
                // The other threads have finished with the runtime's state before the mark goes.
                Target::aligned_barrier();
            }
            is_main
        });
    }
}

/// # Safety
/// A generic kernel's worker calls it when it has run its part of a region.
#[inline(always)]
pub unsafe fn end_workers_part() {
    // SAFETY: the worker's implicit task has ended.
    unsafe { tasking::end_implicit_task() };
    if Feature::Slabs.is_used() {
        // The main thread hands this worker's slab on to other teams when the kernel ends.
        Target::prepare_relay();
    }
}
