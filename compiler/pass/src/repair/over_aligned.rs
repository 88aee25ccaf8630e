//! Aligns a globalized variable as `alignas` asks. LLVM 22 and 23 need it.
//!
//! clang gives each the alignment of the runtime's blocks. The front end notes a larger one in an
//! annotation, which becomes the alignment of the allocation's result. openmp-opt keeps that when it
//! moves the variable to the stack or to team-shared memory, and the other blocks are then padded.

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMPtrToInt, LLVMSub};
use devicertl_llvm::{Attribute, Builder, Module, Place, Value};

use crate::ir::address::origin;
use crate::ir::globalized::{ALIGNMENT, alignment_of};
use crate::ir::queries::{calls, calls_in, calls_of};
use crate::ir::remark::edit_each;

/// The annotation's text, before the number of bytes. `front_end/repairs.h` writes it.
const NOTE: &str = "devicertl.align=";

pub fn state_alignments(module: &Module) -> bool {
    let functions = module.functions().into_iter();
    let notes = functions.flat_map(|it| calls_in(it, "llvm.var.annotation"));
    let remark = "kept a variable's alignment";
    edit_each(notes.collect::<Vec<_>>(), remark, |note| {
        let text = str::from_utf8(origin(note.operand(1)).initializer()?.bytes()?).ok()?;
        let bytes = text
            .trim_end_matches('\0')
            .strip_prefix(NOTE)?
            .parse()
            .ok()?;
        let variable = origin(note.operand(0));
        if calls(variable, ALLOC_SHARED) {
            set_alignment(variable, bytes);
        }
        note.erase();
        Some(())
    })
}

pub fn pad_blocks(module: &Module) -> bool {
    let mut blocks = calls_of(module, ALLOC_SHARED);
    blocks.retain(|&it| alignment_of(it) > ALIGNMENT);
    edit_each(blocks, "padded a block to align it", |block| {
        let (alignment, wide) = (alignment_of(block), module.context().int(64));
        set_alignment(block, ALIGNMENT.into());
        let (users, room) = (block.users(), wide.constant((alignment - ALIGNMENT).into()));
        let padded = Builder::before(block).binary(LLVMAdd, block.operand(0), room);
        block.set_operand(0, padded);
        let code = Builder::after(block);
        let negated = code.binary(
            LLVMSub,
            wide.zero(),
            code.convert(LLVMPtrToInt, block, wide),
        );
        let gap = code.binary(LLVMAnd, negated, wide.constant((alignment - 1).into()));
        let aligned = code.element(module.context().int(8), block, gap);
        for user in users {
            if calls(user, FREE_SHARED) {
                user.set_operand(1, padded);
                continue;
            }
            for (index, _) in (0..).zip(user.operands()).filter(|it| it.1 == block) {
                user.set_operand(index, aligned);
            }
        }
        Some(())
    })
}

fn set_alignment(block: Value, bytes: u64) {
    block.remove_attribute(Place::Result, "align");
    block.add_attribute(Place::Result, Attribute::Number("align", bytes));
}
