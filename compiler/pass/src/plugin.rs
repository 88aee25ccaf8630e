//! The entry point that LLVM looks for.

use std::ffi::{c_char, c_void};

use devicertl_llvm::sys::prelude::LLVMModuleRef;
use devicertl_llvm::{Module, load_from_process};

use crate::{EARLY_RULES, LATE_RULES, LINK_RULES, OPTIMISED_RULES, apply};

type Edit = extern "C" fn(LLVMModuleRef) -> bool;

unsafe extern "C" {
    /// In shim.cpp.
    fn devicertl_add_passes(
        pass_builder: *mut c_void,
        early: Edit,
        optimised: Edit,
        link: Edit,
        late: Edit,
    );
}

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(pass_builder: *mut c_void),
    before_code_generation: Option<extern "C" fn()>,
}

#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    PluginInfo {
        api_version: 2,
        name: c"devicertl".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        before_code_generation: None,
    }
}

unsafe extern "C" fn register(pass_builder: *mut c_void) {
    load_from_process();
    // SAFETY: LLVM passes its live `PassBuilder`.
    unsafe { devicertl_add_passes(pass_builder, early, optimised, link, late) }
}

extern "C" fn early(module: LLVMModuleRef) -> bool {
    apply(EARLY_RULES, &Module::borrowed(module))
}

extern "C" fn optimised(module: LLVMModuleRef) -> bool {
    apply(OPTIMISED_RULES, &Module::borrowed(module))
}

extern "C" fn link(module: LLVMModuleRef) -> bool {
    apply(LINK_RULES, &Module::borrowed(module))
}

extern "C" fn late(module: LLVMModuleRef) -> bool {
    apply(LATE_RULES, &Module::borrowed(module))
}
