//! The private arrays of a `taskloop`'s tasks. LLVM 22 and 23 need it.
//!
//! On a GPU flang puts them on the stack, of the routine that copies a task and returns before the
//! task runs. That routine also allocates a block for the task, which the task frees. They go there.

use devicertl_llvm::Opcode::{LLVMAdd, LLVMAlloca, LLVMAnd};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::address::redirect;
use crate::ir::globalized::constant_bytes;
use crate::ir::queries::{calls_in, is_gpu};
use crate::ir::remark::{edit_each, refuse};

/// The alignment of what `malloc` gives, which is enough for every Fortran type.
const ALIGNMENT: u64 = 16;

pub fn keep_with_the_task(module: &Module) -> bool {
    let mut copiers = module.functions();
    copiers.retain(|it| is_gpu(module) && it.name().starts_with("omp_taskloop_dup"));
    let remark = "moved a task's private arrays off the stack of the routine that makes it";
    edit_each(copiers, remark, |copier| move_arrays(module, copier))
}

fn move_arrays(module: &Module, copier: Value) -> Option<()> {
    let block = *calls_in(copier, "malloc").first()?;
    let mut variables = copier.instructions();
    variables.retain(|it| it.opcode() == Some(LLVMAlloca));
    let sizes = variables.iter().map(|&it| constant_bytes(module, it));
    let Some(sizes) = sizes.collect::<Option<Vec<_>>>() else {
        let reason =
            "flang loses an array of varying size that is private to a `taskloop`. Use `do`";
        let site = copier.users().into_iter().find(|it| it.callee().is_some());
        refuse(site?, reason);
        return None;
    };

    let context = module.context();
    let (wide, code) = (context.int(64), Builder::before(block));
    let padded = code.binary(LLVMAdd, block.operand(0), wide.constant(ALIGNMENT - 1));
    let mut end = code.binary(LLVMAnd, padded, wide.constant(!(ALIGNMENT - 1)));
    for (&variable, bytes) in variables.iter().zip(sizes) {
        let address = Builder::before(variable).element(context.int(8), block, end);
        redirect(variable, address);
        end = code.binary(
            LLVMAdd,
            end,
            wide.constant(bytes.next_multiple_of(ALIGNMENT)),
        );
    }
    block.set_operand(0, end);
    (!variables.is_empty()).then_some(())
}
