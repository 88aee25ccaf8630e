//! The plugin's C++, which is compiled once for each release of LLVM.

use std::ffi::c_void;

use devicertl_abi::Release;
use devicertl_llvm::sys::prelude::LLVMModuleRef;
use devicertl_llvm::{Value, major_version};

/// What LLVM calls with the number of each stage that its pipeline has.
pub type Run = unsafe extern "C" fn(usize, LLVMModuleRef) -> bool;

/// The functions at the end of shim.cpp. Each takes live handles, and text with its length.
#[repr(C)]
pub struct Shim {
    pub add_passes: unsafe extern "C" fn(builder: *mut c_void, Run),
    /// Unlike LLVM's C API, it lets the repairs act around openmp-opt.
    pub run_pipeline: unsafe extern "C" fn(kernel: Value, *const u8, usize),
    pub location: unsafe extern "C" fn(site: Value) -> *const c_void,
    pub report: unsafe extern "C" fn(kind: i32, of: Value, at: *const c_void, *const u8, usize),
    pub has_only_line_tables: unsafe extern "C" fn(LLVMModuleRef) -> bool,
    pub keep_only_line_directives: unsafe extern "C" fn(LLVMModuleRef),
    /// If the tool is clang, adds a step before its code generation.
    pub join_front_end: extern "C" fn(optimises: bool),
}

unsafe extern "C" {
    // Each is `None` if the build did not find its release's headers.
    safe static devicertl_shim_22: Option<&'static Shim>;
    safe static devicertl_shim_23: Option<&'static Shim>;
}

/// The functions for the LLVM that has loaded the plugin. If there are none, the tool stops.
pub fn shim() -> &'static Shim {
    let major = major_version();
    let found = match Release::from_major(major) {
        Some(Release::Llvm22) => devicertl_shim_22,
        Some(Release::Llvm23) => devicertl_shim_23,
        None => stop(format_args!(
            "this compiler is of LLVM {major}, and devicertl works with LLVM {}",
            Release::choices()
        )),
    };
    found.unwrap_or_else(|| {
        stop(format_args!(
            "devicertl was built without the headers of LLVM {major}. Install llvm-{major}-dev and \
             libclang-{major}-dev, then build and install devicertl again"
        ))
    })
}

fn stop(message: std::fmt::Arguments) -> ! {
    eprintln!("devicertl: error: {message}");
    std::process::exit(1)
}
