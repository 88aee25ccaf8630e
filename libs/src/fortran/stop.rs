//! `stop` and `error stop`. A kernel cannot end the host's program in good order, so both stop it.

use core::ffi::c_char;

use super::{File, named};
use crate::stop::stop;

fn statement(is_error: bool) -> *const c_char {
    if is_error { c"ERROR STOP" } else { c"STOP" }.as_ptr()
}

export! {
    fn _FortranAStopStatement(code: i32, is_error: bool, _quiet: bool) -> ! {
        stop!("Fortran %s: code %d", statement(is_error), code)
    }

    fn _FortranAStopStatementText(text: *const u8, length: usize, is_error: bool, _quiet: bool) -> ! {
        stop!("Fortran %s: %t", statement(is_error), text, length)
    }

    fn _FortranAExit(status: i32) -> ! { stop!("exit(%d) was called", status) }
    fn _FortranAAbort() -> ! { stop!("abort was called") }

    fn _FortranAReportFatalUserError(message: *const c_char, file: File, line: i32) -> ! {
        stop!("%s:%d: %s", named(file), line, message)
    }
}
