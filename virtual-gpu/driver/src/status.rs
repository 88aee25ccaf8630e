//! CUDA's error codes.

use std::ffi::{c_char, c_int};
use std::fmt::Display;

use devicertl_simulator::{Error, host};

use crate::export::api;

#[derive(Clone, Copy)]
pub enum Status {
    InvalidValue = 1,
    OutOfMemory = 2,
    NoDevice = 100,
    NotFound = 500,
    NotSupported = 801,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory(_) => Self::OutOfMemory,
            Error::NoKernel(_) => Self::NotFound,
            Error::BadLaunch(_) | Error::NotAllocated(_) => {
                eprintln!("virtual GPU: {error}");
                Self::InvalidValue
            }
            Error::Fault(fault) if fault.is_finding() => exit(fault),
            _ => stop(error),
        }
    }
}

/// Ends the program. Given an error code, libomptarget would bury the report under its own, or
/// run the region again on the host.
pub fn stop(reason: impl Display) -> ! {
    exit(format!("virtual GPU: {reason}"))
}

/// Makes the program fail as it ends, if the checker has found anything.
pub extern "C" fn fail_after_findings() {
    match host::findings() {
        0 => {}
        _ if host::wants_json() => exit(""),
        1 => exit("devicertl check: found 1 problem"),
        count => exit(format!("devicertl check: found {count} problems")),
    }
}

fn exit(last_words: impl Display) -> ! {
    // SAFETY: neither call has a precondition. Exit handlers are skipped: they would wait for
    // libomptarget, which is in the middle of this call.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        let text = last_words.to_string();
        if !text.is_empty() {
            eprintln!("{text}");
        }
        libc::_exit(1)
    }
}

api! {
    fn cuGetErrorString(code: c_int, text: *mut *const c_char) {
        let texts = [
            (Status::OutOfMemory, c"out of memory"),
            (Status::NoDevice, c"the program has no code for the virtual GPU"),
            (Status::NotFound, c"named symbol not found"),
            (Status::NotSupported, c"the virtual GPU does not support this"),
        ];
        let known = texts.iter().find(|(status, _)| *status as c_int == code);
        *text = known.map_or(c"invalid argument", |(_, text)| text).as_ptr();
    }
}
