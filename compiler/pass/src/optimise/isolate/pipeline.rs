//! Runs LLVM's passes on a kernel's module.

use devicertl_llvm::Value;

use crate::shim::shim;

/// `passes` are written as for `opt -passes=`.
pub fn run(kernel: Value, passes: &str) {
    // SAFETY: the kernel is live, and the text is `length` bytes long.
    unsafe { (shim().run_pipeline)(kernel, passes.as_ptr(), passes.len()) }
}
