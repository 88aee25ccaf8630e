//! What one task remembers. An implicit task gets a frame only when it first has something to
//! remember, so most kernels never make one.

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
    /// The frame that this one hides.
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
    /// The frame of the task that opened the outermost region, which waits until it ends; or null.
    opener: *mut TaskState
}

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    opener().set(null_mut());
}

fn innermost() -> Option<&'static TaskState> {
    // SAFETY: the area is this thread's, and a frame lives until it is left.
    slab::existing().and_then(|area| unsafe { (*area).task_state.cast::<TaskState>().as_ref() })
}

/// Lets the threads of the region that this one is about to open inherit from it.
#[inline(always)]
pub fn let_region_inherit() {
    if Feature::Icvs.is_used() {
        opener().set(innermost().map_or(null_mut(), |state| (&raw const *state).cast_mut()));
    }
}

/// The nearest frame of this task or of an ancestor, if any ICV has been set.
#[inline(always)]
fn nearest() -> Option<&'static TaskState> {
    if !(Feature::Icvs.is_used() && per_file::is_set_up()) {
        return None;
    }
    // SAFETY: the opener's frame outlives the region, and was written before its first barrier.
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

/// The current task's frame, if it has one.
#[inline(never)]
pub fn current() -> Option<&'static TaskState> {
    innermost().filter(|state| state.level == team::level())
}

/// The current task's frame, made if need be.
#[inline(always)]
pub fn obtain() -> &'static TaskState {
    Feature::TaskStates.begin();
    obtain_again()
}

/// The same, for a thread that has had a frame or made a task before.
#[cold]
#[inline(never)]
pub fn obtain_again() -> &'static TaskState {
    current().unwrap_or_else(|| {
        let state = heap::allocate_or_stop(size_of::<TaskState>()).cast::<TaskState>();
        // SAFETY: the block is new, and lives until `end_implicit_task`.
        let state = unsafe {
            state.write(TaskState::child(false, false));
            &*state
        };
        state.enter();
        state
    })
}

/// Frees the current task's frame, if it has one.
///
/// # Safety
/// The task is an implicit one, and has ended.
#[inline(always)]
pub unsafe fn end_implicit_task() {
    let Some(area) = slab::existing() else {
        return;
    };
    // SAFETY: the area is this thread's, and `obtain` took the frame from the heap.
    unsafe {
        let state = (*area).task_state.cast::<TaskState>();
        if !state.is_null() && (*state).level == team::level() {
            (*area).task_state = (*state).outer.get();
            Heap::program().free_small(state);
        }
    }
}

impl TaskState {
    /// A frame that inherits from the current task.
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

    /// Makes this the current frame. It must live until [`leave`](Self::leave).
    #[inline(never)]
    pub fn enter(&self) {
        if !per_file::is_set_up() {
            super::not_set_up();
        }
        let area = slab::obtain().unwrap_or_else(|| heap::exhausted(slab::bytes()));
        // SAFETY: the area is this thread's.
        let innermost = unsafe { &raw mut (*area).task_state };
        // SAFETY: the area is this thread's.
        self.outer
            .set(unsafe { innermost.replace(&raw const *self as *mut ()) });
    }

    pub fn leave(&self) {
        if let Some(area) = slab::existing() {
            // SAFETY: the area is this thread's.
            unsafe { (*area).task_state = self.outer.get() }
        }
    }
}
