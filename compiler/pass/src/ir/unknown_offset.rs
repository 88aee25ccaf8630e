//! An offset of zero that openmp-opt takes for unknown. It forwards no value through such an address.
//! The offsets exist only while it runs, so no other pass sees them.

use devicertl_llvm::{Builder, Module, Value};

use super::queries::calls_of;

/// Asked for the least size of an unknown object, it gives a zero that openmp-opt does not fold. The
/// compilers use only the version with 64 bits.
const UNKNOWN_ZERO: &str = "llvm.objectsize.i32.p0";

/// `pointer`, moved by that offset just before `next`.
pub fn add(module: &Module, pointer: Value, next: Value) -> Value {
    let (context, code) = (module.context(), Builder::before(next));
    let flag = |value| context.int(1).constant(value);
    let query = [context.pointer(0).zero(), flag(1), flag(1), flag(0)];
    let zero = code.call_named(module, UNKNOWN_ZERO, context.int(32), &query);
    code.element(context.int(8), pointer, zero)
}

pub fn remove_all(module: &Module) {
    let mut zeros = calls_of(module, UNKNOWN_ZERO);
    zeros.retain(|it| it.operand(0).is_constant_value());
    for zero in zeros {
        for moved in zero.users() {
            moved.replace_uses_with(moved.operand(0));
            moved.erase();
        }
        zero.erase();
    }
}
