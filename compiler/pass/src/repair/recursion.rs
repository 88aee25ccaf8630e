//! Keeps a recursive function's globalized variables apart. LLVM 22 needs it.
//!
//! If only a generic kernel's main thread calls a function, openmp-opt gives each of its globalized
//! variables one place in team-shared memory. All the calls of a recursion then use that place. It
//! does so only for a size that is written as a constant.

use devicertl_abi::entry_points::ALLOC_SHARED;
use devicertl_llvm::{Builder, Value};

use crate::ir::queries::{calls_in, closure};

/// Runs just before openmp-opt. The passes after it fold the sizes again.
pub fn hide_sizes(function: Value) {
    let mut allocations = calls_in(function, ALLOC_SHARED);
    allocations.retain(|call| call.operand(0).is_constant_value());
    if !allocations.is_empty() && recurses(function) {
        for call in allocations {
            call.set_operand(0, Builder::before(call).freeze(call.operand(0)));
        }
    }
}

fn recurses(function: Value) -> bool {
    let callees = |caller: Value| {
        let all = caller.instructions().into_iter().filter_map(Value::callee);
        all.filter(|it| it.is_function()).collect()
    };
    closure(callees(function), callees).contains(&function)
}
