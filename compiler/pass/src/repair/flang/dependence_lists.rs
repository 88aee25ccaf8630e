//! Gives each thread its own list of a task's dependences, on the host too. LLVM 22 needs it.
//!
//! flang allocates the list outside the parallel region, so one thread's task may get another's.

use devicertl_abi::entry_points::task;
use devicertl_llvm::Opcode::{LLVMGetElementPtr, LLVMLoad};
use devicertl_llvm::TypeKind::LLVMArrayTypeKind;
use devicertl_llvm::{Builder, Module};

use crate::ir::queries::{calls_of, users_by};
use crate::ir::remark::edit_each;

pub fn make_private(module: &Module) -> bool {
    let starts = calls_of(module, task::START_WITH_DEPENDENCES);
    let remark = "gave each thread its own list of dependences";
    edit_each(starts, remark, |start| {
        // clang's list is always a local variable.
        let shared = start.operand(task::DEPENDENCES);
        (shared.opcode() == Some(LLVMLoad)).then_some(())?;
        let mut types = users_by(shared, LLVMGetElementPtr)
            .into_iter()
            .map(|it| it.indexed_type());
        let list = types.find(|it| it.kind() == LLVMArrayTypeKind)?;
        let own = Builder::variable(start, list, c"dependences");
        shared.replace_uses_with(Builder::before(shared).cast(own, shared.type_of()));
        Some(())
    })
}
