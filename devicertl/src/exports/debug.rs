//! Assertions and the `error` directive.

use core::ffi::c_char;

use super::Location;
use crate::debug::{check, source};

const FATAL: i32 = 2;

export! {
    fn __kmpc_error(location: Location, severity: i32, message: *const c_char) {
        source::error_directive(location.as_ref(), severity == FATAL, message);
    }

    fn __assert_fail_internal(
        condition: *const c_char, message: *const c_char, file: *const c_char, line: u32, function: *const c_char,
    ) {
        source::assertion_failed(condition, message, file, line, function)
    }

    fn __assert_assume(holds: bool) {
        check!(holds, "an assumption does not hold");
        core::hint::assert_unchecked(holds);
    }
}

// The C, C++ and Fortran libraries print their own message between these two.
export! { inline:
    fn __devicertl_claim_stop() -> bool { crate::debug::claim_stop() }
    fn __devicertl_finish_stop(has_reported: bool) -> ! { crate::debug::finish_stop(has_reported) }
}
