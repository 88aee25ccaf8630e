//! What one task remembers. An implicit task gets a frame only when it first has something to
//! remember, so most kernels never make one.

use core::cell::Cell;
use core::ffi::c_void;
use core::ptr::null_mut;

use super::icv::Icvs;
use super::usage::Feature;
use super::{slab, team};
use crate::heap::{self, Heap};
use crate::mapping::copies;
use crate::mapping::storage::team_cell;

/// Only the thread that runs the task writes it.
pub struct Frame {
    /// The frame that this one hides.
    outer: Cell<*mut Frame>,
    /// The nesting level of the region that the task belongs to.
    level: u32,
    pub is_explicit: bool,
    pub is_final: bool,
    pub icvs: Cell<Icvs>,
    /// The first of the child tasks that have not completed.
    pub unfinished: Cell<*mut c_void>,
    /// The items of the `reduction(task, …)` clause around the task, and how many.
    pub reductions: Cell<(*const c_void, usize)>,
    pub cursor: Cell<Cursor>,
}

/// How far a thread is in a loop that hands out chunks, counted in iterations.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The loop's first value, its step and its last iteration.
    pub range: [u64; 3],
    /// Where this thread's next chunk starts, if it has a fixed share and any of it is left.
    pub next: Option<u64>,
    pub size: u64,
    pub stride: u64,
    /// The first and last iteration of the chunk in hand.
    pub held: Option<(u64, u64)>,
    /// Whether the thread has been given that chunk to run.
    pub running: bool,
}

team_cell! {
    /// The frame of the task that opened the outermost region, which waits until it ends; or null.
    opener: *mut Frame
}

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    opener().set(null_mut());
}

fn innermost() -> Option<&'static Frame> {
    // SAFETY: the share is this thread's, and a frame lives until it is left.
    slab::existing().and_then(|share| unsafe { (*share).frame.as_ref() })
}

/// Lets the threads of the region that this one is about to open inherit from it.
#[inline(always)]
pub fn bequeath() {
    if Feature::Icvs.is_used() {
        opener().set(innermost().map_or(null_mut(), |frame| (&raw const *frame).cast_mut()));
    }
}

/// The nearest frame of this task or of an ancestor, if any ICV has been set.
#[inline(always)]
pub fn nearest() -> Option<&'static Frame> {
    if !(Feature::Icvs.is_used() && copies::is_set_up()) {
        return None;
    }
    // SAFETY: the opener's frame outlives the region, and was written before its first barrier.
    innermost().or_else(|| (team::level() > 0).then(|| unsafe { opener().get().as_ref() })?)
}

/// The current task's frame, if it has one.
#[inline(never)]
pub fn current() -> Option<&'static Frame> {
    innermost().filter(|frame| frame.level == team::level())
}

/// The current task's frame, made if need be.
#[inline(always)]
pub fn obtain() -> &'static Frame {
    Feature::Frames.begin();
    obtain_again()
}

/// The same, for a thread that has had a frame or made a task before.
#[cold]
#[inline(never)]
pub fn obtain_again() -> &'static Frame {
    current().unwrap_or_else(|| {
        let frame = heap::allocate_or_stop(size_of::<Frame>()).cast::<Frame>();
        // SAFETY: the block is new, and lives until `end_implicit_task`.
        let frame = unsafe {
            frame.write(Frame::child(false, false));
            &*frame
        };
        frame.enter();
        frame
    })
}

/// Frees the current task's frame, if it has one.
///
/// # Safety
/// The task is an implicit one, and has ended.
#[inline(always)]
pub unsafe fn end_implicit_task() {
    let Some(share) = slab::existing() else {
        return;
    };
    // SAFETY: the share is this thread's, and `obtain` took the frame from the heap.
    unsafe {
        let frame = (*share).frame;
        if !frame.is_null() && (*frame).level == team::level() {
            (*share).frame = (*frame).outer.get();
            Heap::program().free_small(frame);
        }
    }
}

impl Frame {
    /// A frame that inherits from the current task.
    #[inline(never)]
    pub fn child(is_explicit: bool, is_final: bool) -> Self {
        Self {
            outer: Cell::new(null_mut()),
            level: team::level(),
            is_explicit,
            is_final,
            icvs: Cell::new(Icvs::current()),
            unfinished: Cell::new(null_mut()),
            reductions: Cell::new(
                current().map_or((core::ptr::null(), 0), |frame| frame.reductions.get()),
            ),
            cursor: Cell::default(),
        }
    }

    /// Makes this the current frame. It must live until [`leave`](Self::leave).
    #[inline(never)]
    pub fn enter(&self) {
        if !copies::is_set_up() {
            super::not_set_up();
        }
        let share = slab::obtain().unwrap_or_else(|| heap::exhausted(slab::bytes()));
        // SAFETY: the share is this thread's.
        let innermost = unsafe { &mut (*share).frame };
        self.outer
            .set(core::mem::replace(innermost, (&raw const *self).cast_mut()));
    }

    pub fn leave(&self) {
        if let Some(share) = slab::existing() {
            // SAFETY: the share is this thread's.
            unsafe { (*share).frame = self.outer.get() }
        }
    }
}
