//! Stopping with a message, and the debug build's assertions and tracing.

pub mod source;

use core::ffi::CStr;

use crate::arch::{Device, Gpu, Scope, Target};
use crate::environment::{COMPILED_DEBUG_BITS, DEVICE};
use crate::mapping;

const ASSERTIONS: u32 = 1;
const TRACING: u32 = 2;

/// Stops the kernel with a message in `printf`'s syntax. Each conversion is `%lu`, `%ld` or `%p`.
macro_rules! stop {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        const FORMAT: &core::ffi::CStr = $crate::debug::c_string(
            concat!("devicertl: team %lu, thread %lu: ", $format, "\n\0")
        );
        let [first, second, ..] = [$($argument as u64,)* 0, 0];
        // SAFETY: the conversions are of numbers, and there are at most two.
        unsafe { $crate::debug::stop_here(FORMAT.as_ptr(), first, second) }
    }};
}
pub(crate) use stop;

/// In the debug build, stops the kernel unless the condition holds.
macro_rules! check {
    ($condition:expr, $($message:tt)*) => {
        if $crate::debug::checks() && !$condition {
            $crate::debug::stop!($($message)*)
        }
    };
}
pub(crate) use check;

pub const fn c_string(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("the text needs one NUL, at its end"),
    }
}

/// # Safety
/// `format` takes the team, the thread, and at most these two numbers.
#[cold]
#[inline(never)]
pub unsafe fn stop_here(format: *const core::ffi::c_char, first: u64, second: u64) -> ! {
    let arguments = [
        mapping::team().into(),
        mapping::thread().into(),
        first,
        second,
    ];
    // SAFETY: the caller vouches for the format.
    stop_after(|| unsafe { _ = Target::vprintf(format, arguments.as_ptr().cast()) })
}

const REPORTING: u32 = 1;
const REPORTED: u32 = 2;
static mut PROGRESS: u32 = 0;

/// Stops the kernel. Of the threads that do, only the first runs `report`.
pub fn stop_after(report: impl FnOnce()) -> ! {
    let reports = claim_stop();
    if reports {
        report();
    }
    finish_stop(reports)
}

/// Whether this thread is the first to stop the kernel. It must go on to [`finish_stop`].
#[inline(always)]
pub fn claim_stop() -> bool {
    // SAFETY: only atomics reach the static.
    unsafe { Device::or(&raw mut PROGRESS, REPORTING) == 0 }
}

/// Stops the kernel, once the thread that was first has printed its report.
#[inline(always)]
pub fn finish_stop(has_reported: bool) -> ! {
    // SAFETY: only atomics reach the static.
    unsafe {
        if has_reported {
            // The text is out before any thread traps.
            Device::release();
            Device::or(&raw mut PROGRESS, REPORTED);
        }
        // In lockstep, the reporter goes first and its warp waits here.
        Target::sync_lanes(Target::active_lanes());
        while Device::load(&raw mut PROGRESS) & REPORTED == 0 {
            Target::pause(1000);
        }
    }
    Target::trap()
}

fn is_on(feature: u32) -> bool {
    unsafe extern "C" {
        safe static __devicertl_debug_build: bool;
    }
    if !(cfg!(feature = "exports") && __devicertl_debug_build) {
        return false;
    }
    let or_else = |bits, default| if bits == 0 { default } else { bits };
    or_else(DEVICE.debug_bits, ASSERTIONS) & or_else(COMPILED_DEBUG_BITS, u32::MAX) & feature != 0
}

/// Whether to look for misuse.
#[inline(always)]
pub fn checks() -> bool {
    is_on(ASSERTIONS)
}

/// In the debug build, prints the name of the entry point that was called, if tracing is on.
#[inline(always)]
pub fn trace(entry_point: &'static CStr) {
    #[cold]
    #[inline(never)]
    fn print(name: u64) {
        let arguments = [mapping::team().into(), mapping::thread().into(), name];
        // SAFETY: two numbers and a C string.
        unsafe { Target::print(c"devicertl: team %lu, thread %lu: %s\n", &arguments) }
    }
    if is_on(TRACING) {
        print(entry_point.as_ptr() as u64);
    }
}
