//! What host code that was built with `--check` tells the checker, apart from any device.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

pub use crate::checks::host_memory::{forget, host_reads, host_writes};
pub use crate::checks::tasks::{Dependence, enter_task, leave_task, start_task, wait_for_tasks};
pub use crate::reports::finding::{count as findings, wants_json};
pub use crate::reports::site::Site;

thread_local! {
    /// It is never dropped, since a program's destructors run after those of its main thread.
    static PLACE: RefCell<ManuallyDrop<Option<Arc<Site>>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Says where in the source this thread allocates, frees and copies from now on.
pub fn set_place(site: Option<Site>) {
    PLACE.with_borrow_mut(|place| **place = site.map(Arc::new));
}

/// That place.
pub fn place() -> Option<Arc<Site>> {
    PLACE.with_borrow(|place| (**place).clone())
}
