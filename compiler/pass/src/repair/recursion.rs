//! Keeps a recursive function's globalized variables apart. LLVM 22 needs it.
//!
//! If only a generic kernel's main thread calls a function, openmp-opt gives each of its globalized
//! variables one place in team-shared memory. All the calls of a recursion then use that place.

use std::collections::HashSet;

use devicertl_abi::entry_points::ALLOC_SHARED;
use devicertl_llvm::Value;

use crate::ir::queries::calls_in;

/// Whether openmp-opt must not move variables to team-shared memory while it works on `function`.
pub fn has_variables_at_each_depth(function: Value) -> bool {
    if calls_in(function, ALLOC_SHARED).is_empty() {
        return false;
    }
    let (mut seen, mut waiting) = (HashSet::new(), vec![function]);
    while let Some(caller) = waiting.pop() {
        let callees = caller.instructions().into_iter().filter_map(Value::callee);
        waiting.extend(callees.filter(|&it| it.is_function() && seen.insert(it)));
    }
    seen.contains(&function)
}
