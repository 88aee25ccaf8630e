//! Keeps openmp-opt from removing the barrier ahead of a parallel region. LLVM 22 needs it.
//!
//! It removes a kernel's last barrier, and then each that leads to it with no access in between. It
//! overlooks the accesses of a callee that ends with a barrier, as a region's entry point does.

use devicertl_abi::entry_points::parallel;
use devicertl_llvm::Module;

/// Whether openmp-opt must leave all barriers alone. It runs again once the entry point is inlined.
pub fn must_keep(module: &Module) -> bool {
    let entry_point = module.function(parallel::NAME);
    entry_point.is_some_and(|it| !it.is_declaration() && !it.users().is_empty())
}
