//! Keeps LLVM 22's openmp-opt from miscompiling nested loops that move a pointer.
//!
//! Its analysis of offsets into a variable visits each operand of a `phi` once. When it later learns
//! that an outer loop's pointer varies, an inner `phi` keeps the first offset, and loads through
//! that are folded to the wrong bytes. An offset that is unknown from the start cannot go stale.

use std::collections::HashMap;

use devicertl_llvm::{Builder, Module, Opcode, Value};

/// Adds a zero, which only the back end can see through, to each operand of a pointer `phi` that may
/// come from another.
pub fn hide_offsets(module: &Module) {
    let context = module.context();
    let flag = |value| context.int(1).constant(value);
    // The least size of an unknown object.
    let query = [context.pointer(0).zero(), flag(1), flag(1), flag(0)];
    for phi in module.functions().into_iter().flat_map(Value::instructions) {
        if phi.opcode() != Some(Opcode::LLVMPHI) || phi.type_of().address_space().is_none() {
            continue;
        }
        // A block that branches here twice must give the same value both times.
        let mut hidden = HashMap::new();
        for (pointer, index) in phi.operands().into_iter().zip(0..) {
            if comes_from_another(pointer, phi) {
                let end = phi.incoming_block(index).terminator();
                let new = hidden.entry(end).or_insert_with(|| {
                    let builder = Builder::before(end);
                    let zero = builder.call_named(
                        module,
                        "llvm.objectsize.i64.p0",
                        context.int(64),
                        &query,
                    );
                    builder.element(context.int(8), pointer, zero)
                });
                phi.set_operand(index, *new);
            }
        }
    }
}

fn comes_from_another(pointer: Value, phi: Value) -> bool {
    match pointer.opcode() {
        Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) => {
            comes_from_another(pointer.operand(0), phi)
        }
        Some(Opcode::LLVMSelect) => [1, 2]
            .iter()
            .any(|&arm| comes_from_another(pointer.operand(arm), phi)),
        Some(Opcode::LLVMPHI) => pointer != phi,
        _ => false,
    }
}
