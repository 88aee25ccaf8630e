//! The code of a kernel that lies outside its parallel regions, as clang writes it.

use std::collections::HashSet;

use devicertl_abi::entry_points::{TARGET_DEINIT, TARGET_INIT};
use devicertl_abi::symbols::OUTLINED;
use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMAlloca};
use devicertl_llvm::Value;

use super::branches::branches_on_result;
use super::queries::{calls_in, closure, is_private_to_its_user};
use super::roots::known_callee;

/// The kernel, the body of its `teams`, and under `-g` the functions behind those two.
pub fn serial_functions(kernel: Value) -> Vec<Value> {
    let outlined = (calls_in(kernel, &kernel.name()).into_iter())
        .filter_map(Value::callee)
        .filter(|&part| part != kernel && is_private_to_its_user(part));
    [kernel]
        .into_iter()
        .chain(outlined.flat_map(serial_functions))
        .collect()
}

/// The functions, and all of the user's that they are known to call outside parallel regions.
pub fn called_from(functions: Vec<Value>) -> HashSet<Value> {
    let callees = |it: Value| {
        it.instructions()
            .into_iter()
            .filter_map(known_callee)
            .collect()
    };
    closure(functions, callees)
}

/// Whether clang outlined `function` from a `parallel` or `teams` construct.
pub fn is_outlined_by_clang(function: Value) -> bool {
    function.name().contains(OUTLINED)
}

/// The first instruction at which a function has its variables and may call the runtime.
pub fn start(function: Value) -> Value {
    let init = calls_in(function, TARGET_INIT)
        .into_iter()
        .flat_map(branches_on_result)
        .next();
    let block = init.map_or(function.blocks()[0], |it| it.block().successors()[0]);
    let is_variable = |it: &Value| match it.opcode() {
        Some(LLVMAddrSpaceCast) => it.operand(0).opcode() == Some(LLVMAlloca),
        other => other == Some(LLVMAlloca) && it.operand(0).as_int().is_some(),
    };
    let first = block.instructions().into_iter().find(|it| !is_variable(it));
    first.expect("a block ends with a terminator")
}

/// The last instructions at which a function that has passed [`start`] may call the runtime.
pub fn ends(function: Value) -> Vec<Value> {
    match calls_in(function, TARGET_INIT).is_empty() {
        true => function.returns(),
        false => calls_in(function, TARGET_DEINIT),
    }
}
