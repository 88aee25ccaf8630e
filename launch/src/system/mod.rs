//! What `std` would give. Without it the library is small, and shares no symbol with a user's Rust.

pub mod loaded;
mod mutex;
mod per_thread;
#[cfg(feature = "standalone")]
mod standalone;
pub mod threads;

use alloc::string::String;
use core::ffi::{CStr, c_char};
use core::fmt::Arguments;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::time::Duration;

pub use mutex::Mutex;
pub use per_thread::PerThread;

/// Only a child's one thread sets it.
static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// Makes [`is_forked`] work.
pub fn note_forks() {
    extern "C" fn in_child() {
        IS_FORKED.store(true, Relaxed);
    }
    // SAFETY: the handler only sets a flag.
    unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
}

/// Whether this process is a child, which has its parent's records but none of its work on a GPU.
pub fn is_forked() -> bool {
    IS_FORKED.load(Relaxed)
}

/// The time on the monotonic clock.
pub fn now() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is writable.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The value of an environment variable.
pub fn variable(name: &CStr) -> Option<&'static CStr> {
    // SAFETY: glibc never frees a value, even when the variable is set again.
    unsafe {
        let value = libc::getenv(name.as_ptr());
        (!value.is_null()).then(|| CStr::from_ptr(value))
    }
}

/// Sets or removes an environment variable.
pub fn set_variable(name: &CStr, value: Option<&CStr>) {
    // SAFETY: both are C strings.
    unsafe {
        match value {
            Some(value) => libc::setenv(name.as_ptr(), value.as_ptr(), 1),
            None => libc::unsetenv(name.as_ptr()),
        }
    };
}

/// A copy of a C string, which is empty for null.
///
/// # Safety
/// `text` is null or a C string.
pub unsafe fn string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

/// Prints an error after what the program has printed, and aborts, as libomptarget would.
pub fn stop(message: Arguments) -> ! {
    let text = alloc::format!("devicertl: error: {message}\n");
    // SAFETY: `text` is readable, and the other calls have no precondition.
    unsafe {
        libc::fflush(core::ptr::null_mut());
        libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
        libc::abort()
    }
}
