//! The ordering of an atomic update on NVIDIA, which LLVM 22's back end drops. It keeps that of
//! loads, stores, compare-and-swap and fences.

use devicertl_llvm::Opcode::LLVMAtomicRMW;
use devicertl_llvm::Ordering::{
    LLVMAtomicOrderingAcquire as Acquire, LLVMAtomicOrderingAcquireRelease as AcquireRelease,
    LLVMAtomicOrderingMonotonic as Relaxed, LLVMAtomicOrderingRelease as Release,
    LLVMAtomicOrderingSequentiallyConsistent as Sequential,
};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::is_nvidia;
use crate::ir::remark::edit_each;

pub fn add_fences(module: &Module) -> bool {
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let updates = instructions.filter(|it| it.opcode() == Some(LLVMAtomicRMW));
    is_nvidia(module)
        && edit_each(
            updates,
            "kept an atomic update's ordering with fences",
            fence,
        )
}

fn fence(update: Value) -> Option<()> {
    let (before, after) = match update.ordering() {
        Acquire => (None, Some(Acquire)),
        Release => (Some(Release), None),
        AcquireRelease => (Some(Release), Some(Acquire)),
        // PTX's memory model puts the fence for sequential consistency before each access.
        Sequential => (Some(Sequential), Some(Acquire)),
        _ => return None,
    };
    for (code, ordering) in [
        (Builder::before(update), before),
        (Builder::after(update), after),
    ] {
        ordering.inspect(|&it| code.fence_for(update, it));
    }
    update.set_ordering(Relaxed);
    Some(())
}
