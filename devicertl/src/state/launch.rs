//! The launch environment, whose layout depends on the release of LLVM.

use core::ffi::c_void;

use crate::mapping::storage::team_cell;

team_cell! {
    /// The main thread writes it before the kernel's first barrier.
    address: *mut c_void
}

/// # Safety
/// The main thread calls it with the kernel's own environment, before the kernel's first barrier.
pub unsafe fn start(environment: *mut c_void) {
    // SAFETY: no other thread reads it before that barrier.
    unsafe { address().set(environment) }
}

/// What the host passed. It points to something only if the kernel has a use for it.
pub fn environment() -> *mut c_void {
    // SAFETY: only `start` writes it.
    unsafe { address().get() }
}
