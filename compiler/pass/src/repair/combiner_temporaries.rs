//! Temporaries of a reduction's combiner that clang declares in another function. LLVM 22 needs it.
//!
//! clang writes the combiner into a function of its own, but goes on putting its `alloca`s in the
//! function that has the construct. For AMD, the product of two `_Complex float`s needs one.

use std::collections::HashMap;

use devicertl_abi::entry_points::reduction_callbacks::COMBINER;
use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMAlloca};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::is_gpu;
use crate::ir::remark::edit_each;

pub fn bring_home(module: &Module) -> bool {
    let mut combiners = module.functions();
    combiners.retain(|it| is_gpu(module) && it.name().contains(COMBINER));
    edit_each(
        combiners,
        "gave a combiner its own temporaries",
        |function| {
            let mut copies = HashMap::new();
            let instructions = function.instructions();
            for &instruction in &instructions {
                localise_operands(instruction, instructions[0], &mut copies);
            }
            (!copies.is_empty()).then_some(())
        },
    )
}

/// Gives `user` copies of its operands that are another function's, placed before `start`.
fn localise_operands(user: Value, start: Value, copies: &mut HashMap<Value, Value>) {
    for (index, operand) in (0..).zip(user.operands()) {
        let is_temporary = matches!(operand.opcode(), Some(LLVMAlloca | LLVMAddrSpaceCast));
        if !is_temporary || operand.block().function() == start.block().function() {
            continue;
        }
        if !copies.contains_key(&operand) {
            let copy = operand.duplicate();
            localise_operands(copy, start, copies);
            Builder::before(start).insert(copy);
            copies.insert(operand, copy);
        }
        user.set_operand(index, copies[&operand]);
    }
}
