//! Explicit tasks.
//!
//! The thread that creates a task runs it at once. Only a detached task can outlast that, so only
//! tasks that depend on one are ever deferred.

mod dependence;
pub mod nest_lock;
pub mod reduction;
pub mod task;
pub mod taskloop;
pub mod unfinished;

pub use dependence::Dependence;

use crate::state::task_state;
use crate::state::usage::Feature;

/// Waits for every task that the current one has created, and their descendants.
#[inline(always)]
pub fn wait_for_children() {
    if Feature::DetachedTasks.is_used() {
        unfinished::wait_for_all();
    }
}

/// Called by each thread at the end of a region or of a kernel.
#[inline(always)]
pub fn end_implicit_task() {
    if Feature::TaskStates.is_used() {
        core::hint::cold_path();
        wait_for_children();
        // SAFETY: every explicit task has ended.
        unsafe { task_state::end_implicit_task() }
    }
}
