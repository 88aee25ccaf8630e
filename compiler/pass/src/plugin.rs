//! The entry point that LLVM looks for.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use devicertl_llvm::sys::prelude::LLVMModuleRef;
use devicertl_llvm::{Module, Value, load_from_process};

use crate::ir::unknown_offset;
use crate::repair::flang::lone_regions;
use crate::repair::{
    earlier_calls, guarded_copies, guarded_stores, hidden_regions, lost_barriers, over_aligned,
    pointer_phis, recursion, stale_frees,
};
use crate::rules;
use crate::shim::shim;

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
    load_from_process();
    // clang asks for this before it parses, and calls `register` only afterwards.
    if !is_named(CHECK_ONLY) {
        (shim().join_front_end)(!is_named(REPAIRS_ONLY));
    }
    PluginInfo {
        api_version: 2,
        name: c"devicertl".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        before_code_generation: None,
    }
}

unsafe extern "C" fn register(pass_builder: *mut c_void) {
    // SAFETY: LLVM passes its live `PassBuilder`.
    unsafe { (shim().add_passes)(pass_builder, run) }
}

/// Under this file name the plugin runs only its repairs. The compilers load a plugin too late for
/// it to have options, and a name reaches every tool that the path reaches.
const REPAIRS_ONLY: &[u8] = b"libdevicertl_repairs.so";

/// Under this one it runs only the rules of [`crate::check`], beside a copy under another name.
const CHECK_ONLY: &[u8] = b"libdevicertl_check.so";

fn is_named(name: &[u8]) -> bool {
    let mut library = MaybeUninit::uninit();
    // SAFETY: this function lies in a loaded library, so `dladdr` fills in that library's path.
    let path = unsafe {
        libc::dladdr(is_named as *const c_void, library.as_mut_ptr());
        CStr::from_ptr(library.assume_init().dli_fname)
    };
    path.to_bytes().ends_with(name)
}

/// # Safety
/// `module` is live, and nothing else uses it during the call.
unsafe extern "C" fn run(stage: usize, module: LLVMModuleRef) -> bool {
    let stages = match is_named(CHECK_ONLY) {
        true => rules::CHECK.to_vec(),
        false => [
            &[rules::EARLY, rules::OPTIMISED, rules::LINK, rules::LATE][..],
            &rules::LINK_AT_LEVEL,
        ]
        .concat(),
    };
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    let listed = stages.get(stage).copied().unwrap_or_default();
    rules::apply(listed, &module, !is_named(REPAIRS_ONLY))
}

/// # Safety
/// As for [`run`], and `function` is in `module`.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_before_openmp_opt(module: LLVMModuleRef, function: Value) {
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    pointer_phis::hide_offsets(&module, function);
    earlier_calls::hide_stores(&module, function);
    recursion::hide_sizes(function);
}

/// # Safety
/// As for [`run`].
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_before_kernel_analysis(module: LLVMModuleRef) {
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    hidden_regions::hide_names(&module);
    lone_regions::add_obstacles(&module);
    guarded_copies::add_stand_ins(&module);
}

/// # Safety
/// As for [`run`].
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_after_kernel_analysis(module: LLVMModuleRef) {
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    hidden_regions::show_names(&module);
    lone_regions::remove_obstacles(&module);
    guarded_copies::replace_stand_ins(&module);
    guarded_stores::wait_for_readers(&module);
    over_aligned::pad_blocks(&module);
    stale_frees::remove(&module);
}

/// # Safety
/// As for [`run`].
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_must_keep_barriers(module: LLVMModuleRef) -> bool {
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    lost_barriers::must_keep(&module)
}

/// # Safety
/// As for [`run`].
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_after_openmp_opt(module: LLVMModuleRef) {
    // SAFETY: as the caller promises.
    let module = unsafe { Module::borrowed(module) };
    unknown_offset::remove_all(&module);
}
