//! Explicit tasks.
//!
//! The thread that creates a task runs it at once. Only a detached task can be unfinished after
//! that, so only tasks that depend on one are ever deferred.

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

/// Waits for the implicit task's children, and frees its state.
///
/// # Safety
/// The thread has come to the end of a region or of the kernel.
#[inline(always)]
pub unsafe fn end_implicit_task() {
    if Feature::TaskStates.is_used() {
        core::hint::cold_path();
        wait_for_children();
        // SAFETY: every explicit task has ended.
        unsafe { task_state::end_implicit_task() }
    }
}
