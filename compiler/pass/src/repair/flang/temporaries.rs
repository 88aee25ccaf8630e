//! Temporaries that flang allocates in the middle of a function. LLVM 22 needs it.
//!
//! In a `taskloop` it allocates a descriptor in every iteration, and the stack grows until the task ends.
//! A `simd` loop's private array costs its function a frame pointer.

use devicertl_llvm::Opcode::LLVMAlloca;
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::is_gpu;
use crate::ir::remark::edit_each;

pub fn allocate_once(module: &Module) -> bool {
    let functions = module.functions().into_iter().filter(|_| is_gpu(module));
    let later_blocks = functions.flat_map(|it| it.blocks().into_iter().skip(1));
    // C's `alloca` must give new memory each time, and is an array of bytes.
    let is_temporary = |it: &Value| {
        it.opcode() == Some(LLVMAlloca)
            && it.operand(0).as_int() == Some(1)
            && it.allocated_type() != module.context().int(8)
    };
    let temporaries: Vec<_> = (later_blocks.flat_map(|it| it.instructions()))
        .filter(is_temporary)
        .collect();
    let remark = "allocated a temporary once for its function";
    edit_each(temporaries, remark, |temporary| {
        let entry = temporary.block().function().blocks()[0];
        Builder::before(entry.instructions()[0]).take(temporary);
        Some(())
    })
}
