//! Keeps `critical` and the lock routines from ordering threads of different teams.
//!
//! This runtime's locks do exclude other teams. OpenMP does not promise that, and LLVM's do not.

use devicertl_abi::entry_points::{CRITICAL, END_CRITICAL};
use devicertl_abi::symbols::REDUCTION_LOCK;
use devicertl_llvm::{Builder, Module, Value};
use devicertl_virtual_abi::Op;

use super::pointers::calls;
use super::requests::ask;

pub fn narrow(module: &Module, function: Value) {
    let is_lock_routine = |call: &Value| {
        let name = call.callee().map(Value::name).unwrap_or_default();
        // Fortran's names may end in `_`.
        let is_routine = name.starts_with("omp_") && name.trim_end_matches('_').ends_with("_lock");
        let is_critical = calls(*call, CRITICAL) || calls(*call, END_CRITICAL);
        // A repair may rely on what this runtime does.
        is_routine || is_critical && !call.operand(2).to_string().contains(REDUCTION_LOCK)
    };
    for call in function.instructions().into_iter().filter(is_lock_routine) {
        for (code, enters) in [(Builder::before(call), 1), (Builder::after(call), 0)] {
            ask(
                module,
                &code,
                Op::InLockRoutine,
                &[code.word().constant(enters)],
            );
        }
    }
}
