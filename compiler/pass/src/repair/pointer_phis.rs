//! Keeps openmp-opt from miscompiling nested loops that move a pointer. LLVM 22 and 23 need it.
//!
//! Its analysis of offsets into a variable visits each operand of a `phi` once. When it later learns
//! that an outer loop's pointer varies, an inner `phi` keeps the first offset, and loads through it are
//! folded to the wrong bytes. An offset that is unknown from the start cannot go stale. So such operands
//! get one while openmp-opt runs.

use std::collections::HashMap;

use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMPHI, LLVMSelect};
use devicertl_llvm::{Module, Value};

use crate::ir::queries::is_gpu;
use crate::ir::roots::is_pointer;
use crate::ir::unknown_offset;

pub fn hide_offsets(module: &Module, function: Value) {
    let blocks = is_gpu(module)
        .then(|| function.blocks())
        .into_iter()
        .flatten();
    let phis = blocks.flat_map(|it| {
        it.instructions()
            .into_iter()
            .take_while(|it| it.opcode() == Some(LLVMPHI))
    });
    for phi in phis.filter(|&it| is_pointer(it)) {
        // A block that branches here twice must give the same value both times.
        let mut hidden = HashMap::new();
        for (index, pointer) in (0..)
            .zip(phi.operands())
            .filter(|it| may_go_stale(it.1, phi))
        {
            let end = phi.incoming_block(index).terminator();
            let new = hidden
                .entry(end)
                .or_insert_with(|| unknown_offset::add(module, pointer, end));
            phi.set_operand(index, *new);
        }
    }
}

fn may_go_stale(mut pointer: Value, phi: Value) -> bool {
    /// In a block that nothing reaches, an instruction may be its own operand.
    const MOST_STEPS: usize = 64;
    for _ in 0..MOST_STEPS {
        match pointer.opcode() {
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast) => pointer = pointer.operand(0),
            Some(LLVMPHI | LLVMSelect) => return pointer != phi,
            _ => return false,
        }
    }
    true
}
