//! Messages that come from the user's program: failed assertions and the `error` directive.

use core::ffi::{CStr, c_char};

use devicertl_abi::environment::Ident;

use super::stop_after;
use crate::arch::{Gpu, Target};
use crate::mapping;

fn text_or(text: *const c_char, default: &'static CStr) -> u64 {
    (if text.is_null() {
        default.as_ptr()
    } else {
        text
    }) as u64
}

/// # Safety
/// Each text is a C string or null.
#[cold]
#[inline(never)]
pub unsafe fn assertion_failed(
    condition: *const c_char,
    message: *const c_char,
    file: *const c_char,
    line: u32,
    function: *const c_char,
) -> ! {
    let arguments = [
        text_or(file, c"?"),
        line.into(),
        text_or(function, c"?"),
        mapping::team().into(),
        mapping::thread().into(),
        text_or(condition, c"?"),
        text_or(message, c""),
    ];
    let format = c"%s:%lu: %s: team %lu, thread %lu: Assertion `%s` failed. %s\n";
    // SAFETY: the arguments follow the format.
    stop_after(|| unsafe { Target::print(format, &arguments) })
}

/// # Safety
/// `message` is a C string or null.
#[cold]
#[inline(never)]
pub unsafe fn error_directive(location: Option<&Ident>, fatal: bool, message: *const c_char) {
    let arguments = [
        (if fatal { c"error" } else { c"warning" }).as_ptr() as u64,
        text_or(message, c"an error directive was reached"),
        text_or(
            location.map_or(core::ptr::null(), |location| location.source),
            c"?",
        ),
    ];
    // SAFETY: three C strings.
    let report = || unsafe { Target::print(c"OpenMP %s: %s (at %s)\n", &arguments) };
    if fatal { stop_after(report) } else { report() }
}
