//! Small helpers for reading and writing instructions.

use devicertl_llvm::{Builder, Module, Opcode, Type, Value};

/// A call of the intrinsic `llvm.NAME`.
pub fn intrinsic(
    module: &Module,
    code: &Builder,
    name: &str,
    result: Type,
    arguments: &[Value],
) -> Value {
    code.call_named(module, &format!("llvm.{name}"), result, arguments)
}

pub fn is(instruction: Value, opcode: Opcode) -> bool {
    instruction.opcode() == Some(opcode)
}
