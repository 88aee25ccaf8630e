//! What an address was computed from.

use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr};
use devicertl_llvm::Value;

/// `pointer` without its casts.
pub fn uncast(mut pointer: Value) -> Value {
    while pointer.operation() == Some(LLVMAddrSpaceCast) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// The pointer that `pointer` is an offset from, and whether that offset varies.
pub fn base(pointer: Value) -> (Value, bool) {
    let pointer = uncast(pointer);
    if pointer.operation() != Some(LLVMGetElementPtr) {
        return (pointer, false);
    }
    let (start, is_indexed) = base(pointer.operand(0));
    let varies = pointer.operands()[1..]
        .iter()
        .any(|it| it.as_int().is_none());
    (start, is_indexed || varies)
}

/// Each instruction that uses `pointer` or a cast of it, with the operand that it has.
pub fn uses(pointer: Value) -> Vec<(Value, Value)> {
    let of_user = |user: Value| match user.opcode() {
        Some(LLVMAddrSpaceCast) => uses(user),
        _ => vec![(user, pointer)],
    };
    pointer.users().into_iter().flat_map(of_user).collect()
}

/// Whether `instruction` calls a function whose name starts so.
pub fn calls(instruction: Value, start: &str) -> bool {
    instruction
        .callee()
        .is_some_and(|it| it.is_function() && it.name().starts_with(start))
}
