//! The state of a task. An explicit task always has one. An implicit task gets one only when it
//! first has something to keep, such as a changed ICV, so most kernels never allocate any.

use core::cell::Cell;
use core::ptr::null_mut;

use super::icv::Icvs;
use super::usage::Feature;
use super::{slab, team};
use crate::heap::{self, Heap};
use crate::mapping::per_file;
use crate::mapping::storage::team_cell;

/// A construct that keeps something in each task. It says what by implementing this trait, so
/// the type and its meaning stay in that construct's module.
pub trait Construct {
    type State: Copy + Default;
}
/// Explicit tasks keep the children that have not completed.
pub enum Children {}
/// Task reductions keep the clause around the task. A child inherits it.
pub enum TaskReductions {}
/// Loops that hand out chunks keep how far the thread has come.
pub enum Dispatch {}

/// Only the thread that runs the task writes it.
pub struct TaskState {
    /// The state that was the thread's innermost before this one was entered, or null.
    outer: Cell<*mut ()>,
    /// The nesting level of the region that the task belongs to.
    level: u32,
    pub is_explicit: bool,
    pub is_final: bool,
    pub icvs: Cell<Icvs>,
    pub children: Cell<<Children as Construct>::State>,
    pub reductions: Cell<<TaskReductions as Construct>::State>,
    pub dispatch: Cell<<Dispatch as Construct>::State>,
}

team_cell! {
    /// The state of the task that opened the outermost region, or null. That task waits for the
    /// region, so its state outlives it.
    opener: *mut TaskState
}

/// # Safety
/// One thread calls it, before the kernel's first barrier.
pub unsafe fn reset() {
    // SAFETY: no other thread reads it before that barrier.
    unsafe { opener().set(null_mut()) }
}

fn innermost() -> Option<&'static TaskState> {
    // SAFETY: the area is this thread's, and a state lives until it is left.
    slab::existing().and_then(|area| unsafe { (*area).task_state.cast::<TaskState>().as_ref() })
}

/// Lets the threads of the region that this one is about to open inherit its ICVs.
///
/// # Safety
/// One thread calls it, before the barrier that starts an outermost region.
#[inline(always)]
pub unsafe fn let_region_inherit() {
    if Feature::Icvs.is_used() {
        let state = innermost().map_or(null_mut(), |state| (&raw const *state).cast_mut());
        // SAFETY: no thread reads it outside a region.
        unsafe { opener().set(state) }
    }
}

/// The state of this task or of its nearest ancestor that has one, if any ICV has been set.
#[inline(always)]
fn nearest() -> Option<&'static TaskState> {
    // The flag is undefined in a kernel that is not set up, so no branch may depend on it alone.
    if !(Feature::Icvs.is_used() & per_file::is_set_up()) {
        return None;
    }
    // SAFETY: the opener's state outlives the region, and was written before its first barrier.
    innermost().or_else(|| (team::level() > 0).then(|| unsafe { opener().get().as_ref() })?)
}

/// The current task's ICVs.
#[inline(always)]
pub fn icvs() -> Icvs {
    nearest().map_or(Icvs::INITIAL, |state| state.icvs.get())
}

/// Changes the current task's ICVs.
pub fn update_icvs(change: impl FnOnce(&mut Icvs)) {
    Feature::Icvs.begin();
    let icvs = &obtain().icvs;
    let mut changed = icvs.get();
    change(&mut changed);
    icvs.set(changed);
}

/// The current task's state, if it has one.
#[inline(never)]
pub fn current() -> Option<&'static TaskState> {
    innermost().filter(|state| state.level == team::level())
}

/// The current task's state, which is allocated if the task has none.
#[inline(always)]
pub fn obtain() -> &'static TaskState {
    Feature::TaskStates.begin();
    obtain_again()
}

/// [`obtain`] for a thread that has already set the feature's flag. Entry points that do not set
/// flags must use this, or the optimiser could not drop the code that the flags guard.
#[cold]
#[inline(never)]
pub fn obtain_again() -> &'static TaskState {
    current().unwrap_or_else(|| {
        let state = heap::allocate_or_stop(size_of::<TaskState>()).cast::<TaskState>();
        // SAFETY: the block is new, and lives until `end_implicit_task`.
        unsafe {
            state.write(TaskState::child(false, false));
            (*state).enter();
            &*state
        }
    })
}

/// Frees the current task's state, if it has one.
///
/// # Safety
/// The task is an implicit one, and has ended.
#[inline(always)]
pub unsafe fn end_implicit_task() {
    let Some(area) = slab::existing() else {
        return;
    };
    // SAFETY: the area is this thread's, and `obtain` took the state from the heap.
    unsafe {
        let state = (*area).task_state.cast::<TaskState>();
        if !state.is_null() && (*state).level == team::level() {
            (*area).task_state = (*state).outer.get();
            Heap::program().free_small(state);
        }
    }
}

impl TaskState {
    /// The state of a new task, which inherits from the current one.
    #[inline(never)]
    pub fn child(is_explicit: bool, is_final: bool) -> Self {
        Self {
            outer: Cell::new(null_mut()),
            level: team::level(),
            is_explicit,
            is_final,
            icvs: Cell::new(icvs()),
            children: Cell::default(),
            reductions: current().map_or(Cell::default(), |parent| parent.reductions.clone()),
            dispatch: Cell::default(),
        }
    }

    /// Makes this the thread's current state.
    ///
    /// # Safety
    /// It stays where it is until [`leave`](Self::leave), or for an implicit task until its end.
    #[inline(never)]
    pub unsafe fn enter(&self) {
        if !per_file::is_set_up() {
            super::not_set_up();
        }
        let area = slab::obtain().unwrap_or_else(|| heap::exhausted(slab::bytes()));
        // SAFETY: the area is this thread's.
        self.outer
            .set(unsafe { (&raw mut (*area).task_state).replace(&raw const *self as _) });
    }

    /// # Safety
    /// This is the thread's current state.
    pub unsafe fn leave(&self) {
        if let Some(area) = slab::existing() {
            // SAFETY: the area is this thread's.
            unsafe { (*area).task_state = self.outer.get() }
        }
    }
}
