//! Refuses a region whose device version takes other arguments than the host passes. LLVM 22 needs it.
//!
//! clang parses the source once for each side, and lists a region's variables in the order in which it
//! meets them. A `metadirective` or an `#if` can make the lists differ, and clang does not compare them.

use std::ffi::{CStr, OsStr, c_char};
use std::fs;
use std::os::unix::ffi::OsStrExt;

use devicertl_llvm::{Context, Module, Value};

use crate::ir::queries::kernels;
use crate::ir::remark::refuse_kernel;
use crate::ir::roots::is_pointer;

unsafe extern "C" {
    /// In front_end/plugin.cpp.
    safe fn devicertl_host_ir() -> *const c_char;
}

pub fn refuse_mismatches(module: &Module) -> bool {
    let kernels = kernels(module);
    let Some(host) = kernels.first().and_then(|_| host_module()) else {
        return false;
    };
    let kinds = |function: Value| {
        function
            .parameters()
            .into_iter()
            .map(is_pointer)
            .collect::<Vec<_>>()
    };
    for kernel in kernels {
        // The kernel's first parameter is the launch's own. It may ignore the host's last arguments.
        let differs = |version: Value| {
            !kinds(version).starts_with(kinds(kernel).get(1..).unwrap_or_default())
        };
        if host.function(&kernel.name()).is_some_and(differs) {
            refuse_kernel(
                kernel,
                "it uses other variables on the device than on the host, or in another order, because of a `metadirective` or an `#if`: name them all in the same order at the start of the region",
            );
        }
    }
    false
}

fn host_module() -> Option<Module> {
    // SAFETY: the front end keeps this string until the process ends.
    let path = unsafe { CStr::from_ptr(devicertl_host_ir()) };
    Context::create().parse_lazily(&fs::read(OsStr::from_bytes(path.to_bytes())).ok()?)
}
