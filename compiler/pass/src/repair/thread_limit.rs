//! Keeps an NVIDIA kernel's limit on threads within what a team can have. LLVM 22 needs it.
//!
//! `thread_limit` may name any number, and the compilers pass it on. `ptxas` then leaves registers for
//! that many threads, or warns that it ignores `.maxntid` and `.minnctapersm`.

use devicertl_llvm::Module;

use crate::ir::environment::Environment;
use crate::ir::queries::kernels;
use crate::ir::remark::edit_each;
use crate::ir::thread_limit::{LARGEST, NVIDIA_LIMIT, set_limit};

pub fn fit_to_hardware(module: &Module) -> bool {
    let remark = "lowered the kernel's limit on threads to the GPU's";
    edit_each(kernels(module), remark, |kernel| {
        let limit: u64 = kernel.text_attribute(NVIDIA_LIMIT)?.parse().ok()?;
        let environment = Environment::of(module, kernel)?;
        (limit > LARGEST).then(|| set_limit(kernel, &environment, LARGEST))
    })
}
