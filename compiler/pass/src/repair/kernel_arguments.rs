//! Refuses a region whose device version takes other arguments than the host passes. LLVM 22 needs it.
//!
//! clang parses the source once for each side, and lists a region's variables in the order in which it
//! meets them. A `metadirective` or an `#if` can make the lists differ, and clang does not compare them.

use std::ffi::{CStr, OsStr};
use std::fs;
use std::os::unix::ffi::OsStrExt;

use devicertl_llvm::{Context, Module, Value, release};

use crate::ir::queries::kernels;
use crate::ir::remark::refuse_kernel;
use crate::ir::roots::is_pointer;
use crate::shim::shim;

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
        let mut variables = kinds(kernel);
        if !variables.is_empty() {
            variables.remove(release().launch_environment_position(variables.len()));
        }
        // The kernel may ignore the host's last arguments.
        let differs = |version: Value| !kinds(version).starts_with(&variables);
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
    let path = unsafe { CStr::from_ptr((shim().host_ir_file)()) };
    Context::create().parse_lazily(&fs::read(OsStr::from_bytes(path.to_bytes())).ok()?)
}
