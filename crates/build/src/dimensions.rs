//! Spares most kernels the arithmetic of three dimensions.
//!
//! A kernel that never asks for its place along an axis cannot tell a launch's shape from a flat one.
//! So the host launches it flat, and it need read only x.

use std::collections::HashSet;

use devicertl_kernel::abi::{HAS_DIMENSIONS, IS_FLAT};
use devicertl_llvm::{Attribute, Module, Place, Value};

/// The functions that may ask for a place along an axis. The marks of that are removed.
pub fn take_users(module: &Module) -> HashSet<Value> {
    let Some(mark) = module.function(HAS_DIMENSIONS) else {
        return HashSet::new();
    };
    let (mut found, mut waiting) = (HashSet::new(), vec![mark]);
    while let Some(function) = waiting.pop() {
        let calls = function.calls();
        if calls.len() < function.users().len() {
            // Any function may call it through a pointer.
            found.extend(module.functions());
            break;
        }
        let callers = calls.into_iter().map(|call| call.block().function());
        waiting.extend(callers.filter(|&caller| found.insert(caller)));
    }
    mark.calls().into_iter().for_each(Value::erase);
    found
}

/// Lets the optimiser move and merge the runtime's questions until they are answered.
pub fn mark_as_pure(module: &Module) {
    if let Some(question) = module.function(IS_FLAT) {
        question.remove_attribute(Place::Function, "convergent");
        let flags = ["nounwind", "willreturn", "speculatable"].map(Attribute::Flag);
        for attribute in flags.into_iter().chain([Attribute::Number("memory", 0)]) {
            question.add_attribute(Place::Function, attribute);
        }
    }
}

/// Tells the runtime's code in each function whether its launch is sure to be flat.
pub fn answer(module: &Module, is_flat: impl Fn(Value) -> bool) {
    for call in module.function(IS_FLAT).into_iter().flat_map(Value::calls) {
        let answer = is_flat(call.block().function());
        call.replace_uses_with(call.type_of().constant(answer.into()));
        call.erase();
    }
}
