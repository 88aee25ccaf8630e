//! Runs LLVM's passes on a kernel's module.

use devicertl_llvm::Value;

unsafe extern "C" {
    /// In shim.cpp. Unlike LLVM's C API, it lets the repairs act around openmp-opt.
    fn devicertl_run_pipeline(kernel: Value, start: *const u8, length: usize);
}

/// `passes` are written as for `opt -passes=`.
pub fn run(kernel: Value, passes: &str) {
    // SAFETY: the kernel is live, and the text is `length` bytes long.
    unsafe { devicertl_run_pipeline(kernel, passes.as_ptr(), passes.len()) }
}
