//! Calls that stand for operations of the simulator until the code is instrumented as usual.

use devicertl_llvm::{Builder, Module, Value};
use devicertl_virtual_abi::Op;
use devicertl_virtual_abi::check::OPS;

const PREFIX: &str = "devicertl.op.";

/// Asks for `op` on up to four scalars, and gives the answer as a word.
pub fn ask(module: &Module, code: &Builder, op: Op, arguments: &[Value]) -> Value {
    let word = |index| {
        arguments
            .get(index)
            .map_or(code.word().zero(), |&it| code.as_word(it))
    };
    let name = format!("{PREFIX}{}", op as u32);
    code.call_named(module, &name, code.word(), &[0, 1, 2, 3].map(word))
}

/// The operation that a function of this name stands for.
pub fn op_named(name: &str) -> Option<Op> {
    let number: u32 = name.strip_prefix(PREFIX)?.parse().ok()?;
    OPS.into_iter()
        .chain([Op::SyncWarp])
        .find(|&op| op as u32 == number)
}
