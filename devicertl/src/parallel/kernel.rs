//! The start and the end of a kernel.

use devicertl_abi::environment::{Configuration, LaunchEnvironment};

use super::workers;
use crate::arch::{Gpu, Target};
use crate::mapping::per_file;
use crate::state::usage::{self, Feature};
use crate::state::{globalized, slab, task_state, team};
use crate::sync::lock;
use crate::{reduction, tasking, workshare};

/// Sets up the team. One thread calls it, and a barrier follows before another reads anything.
/// The optimiser drops each store whose variable the kernel never reads.
#[inline(always)]
pub fn start(kernel: &Configuration, launch: *mut LaunchEnvironment) {
    per_file::mark_running();
    team::start(kernel);
    task_state::reset();
    lock::reset();
    usage::reset();
    slab::reset();
    workshare::doacross::reset();
    reduction::grid::start(kernel, launch);
}

/// Called by each thread that runs the kernel's body, once the team is set up.
#[inline(always)]
pub fn enter_body() {
    team::enter_body();
    globalized::reset();
}

/// Called by the threads that ran the kernel's body.
#[inline(always)]
pub fn end() {
    tasking::end_implicit_task();
    if !team::is_spmd() {
        workers::dismiss();
    }
    // All threads run the same code outside regions, so they agree on this.
    if Feature::Slabs.is_used() {
        if team::is_spmd() {
            // The other threads have finished with their shares before these are freed.
            Target::aligned_barrier();
        }
        if team::is_main_thread() {
            slab::release_all();
        }
    }
}
