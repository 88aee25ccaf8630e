//! The start and the end of a kernel.

use super::workers;
use crate::arch::{Gpu, Target};
use crate::environment::{KernelEnvironment, LaunchEnvironment};
use crate::mapping::{self, storage};
use crate::state::{slab, stack, team};
use crate::sync::{barrier, lock};
use crate::{reduction, tasking, workshare};

/// A generic kernel's body may call anything, and so may a region that could nest.
fn stays_in_file(kernel: &KernelEnvironment) -> bool {
    kernel.mode.is_spmd() && kernel.may_nest == 0
}

/// Sets up the team. One thread calls it, and a barrier follows before another reads anything.
/// The optimiser drops each store whose variable the kernel never reads.
#[inline(always)]
pub fn start(kernel: &KernelEnvironment, launch: *mut LaunchEnvironment) {
    storage::choose_copy(stays_in_file(kernel));
    team::start(kernel.mode);
    barrier::reset();
    lock::reset();
    slab::reset();
    workshare::doacross::reset();
    reduction::grid::start(kernel, launch);
    if !kernel.mode.is_spmd() {
        stack::reset();
    }
}

/// # Safety
/// [`start`] was called for `kernel`, before a barrier.
#[inline(always)]
pub unsafe fn assume_started(kernel: &KernelEnvironment) {
    // SAFETY: `start` wrote these.
    unsafe {
        storage::assume_copy(stays_in_file(kernel));
        team::assume_started(kernel.mode);
        reduction::grid::assume_started(kernel);
    }
}

/// Called by the threads that ran the kernel's body.
#[inline(always)]
pub fn end() {
    tasking::end_implicit_task();
    if team::mode().is_spmd() {
        // The other threads have finished with the team's state before thread 0 gives it up.
        Target::aligned_barrier();
        if mapping::thread() != 0 {
            return;
        }
    } else {
        workers::dismiss();
    }
    if slab::any() {
        slab::release_all();
    }
    storage::abandon_copy();
}
