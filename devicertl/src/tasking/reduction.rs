//! Task reductions. A thread runs its tasks one after another, so they can all update the item
//! that their taskgroup, or their thread, reduces into: there are no copies to combine.

use core::ffi::c_void;

use crate::state::task_state::{self, Construct, TaskReductions};

impl Construct for TaskReductions {
    /// The items of the `reduction(task, …)` clause around the task, and their number.
    type State = (*const Item, usize);
}

/// One item of a reduction clause, as the compiler describes it.
#[repr(C)]
pub struct Item {
    /// What the tasks reduce into: with the `task` modifier, this thread's private copy.
    shared: *mut c_void,
    original: *mut c_void,
    _bytes: usize,
    _callbacks: [*const c_void; 3],
    _flags: u32,
}
static_assertions::const_assert_eq!(size_of::<Item>(), 56);

/// Starts a `reduction(task, …)` clause.
///
/// # Safety
/// The `count` `items` live until [`end_clause`].
pub unsafe fn begin_clause(items: *const Item, count: usize) {
    task_state::obtain().reductions.set((items, count));
}

pub fn end_clause() {
    task_state::current().inspect(|state| state.reductions.set((core::ptr::null(), 0)));
}

/// The address at which the current task updates the reduction's `variable`.
pub fn place_of(variable: *mut c_void) -> *mut c_void {
    let (items, count) =
        task_state::current().map_or((core::ptr::null(), 0), |state| state.reductions.get());
    // SAFETY: the clause that gave these items has not ended.
    let mut items = (0..count).map(|index| unsafe { &*items.add(index) });
    items
        .find(|item| item.original == variable)
        .map_or(variable, |item| item.shared)
}
