//! Keeps openmp-opt from taking what an earlier call stored for this call's value. LLVM 22 and 23 need it.
//!
//! It forwards a stored value to the loads that may see it, as if the function ran only once. So in
//! `changed = *last != x; *last = x`, it compares `x` with itself.

use devicertl_llvm::Opcode::LLVMStore;
use devicertl_llvm::{Module, Value};

use crate::ir::globalized::TEAM_SHARED;
use crate::ir::queries::{is_gpu, is_kernel};
use crate::ir::roots::{is_local, is_pointer, is_runtime, roots};
use crate::ir::unknown_offset;

/// Runs just before openmp-opt.
pub fn hide_stores(module: &Module, function: Value) {
    if !is_gpu(module) || is_runtime(function) {
        return;
    }
    // openmp-opt removes most of the runtime's state by forwarding, also where that code is inlined.
    // A kernel's team-shared variables end with its call.
    let is_exempt = |global: Value| {
        is_runtime(global)
            || is_kernel(function) && global.type_of().address_space() == Some(TEAM_SHARED)
    };
    let outlives_call =
        |root: Value| !(is_local(root) || root.is_global_variable() && is_exempt(root));
    for store in function.instructions() {
        if store.opcode() == Some(LLVMStore)
            && !store.operand(0).is_constant_value()
            && roots(store.operand(1)).into_iter().any(outlives_call)
        {
            // A pointer in an unknown place would count as escaped, and its variable stay globalized.
            let index = u32::from(!is_pointer(store.operand(0)));
            store.set_operand(
                index,
                unknown_offset::add(module, store.operand(index), store),
            );
        }
    }
}
