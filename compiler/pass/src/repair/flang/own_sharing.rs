//! Undoes flang 23's own way of sharing variables with a generic kernel's workers, so that
//! [`super::regions`] can do it.
//!
//! flang leaves private arrays and temporaries on the stack, frees a block in each iteration that it
//! allocated once, and globalizes whatever a procedure passes to another.

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED, parallel};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::globalized::ALIGNMENT;
use crate::ir::queries::{calls_of, is_from_newer_flang};
use crate::ir::remark::edit_each;

pub fn undo(module: &Module) -> bool {
    if !is_from_newer_flang(module) {
        return false;
    }
    let frees = calls_of(module, FREE_SHARED);
    frees.into_iter().for_each(Value::erase);
    let regions = calls_of(module, parallel::NAME);
    for region in &regions {
        let wrapper = region.operand(parallel::WRAPPER);
        region.set_operand(parallel::WRAPPER, wrapper.type_of().zero());
        if wrapper.is_function() && wrapper.users().is_empty() {
            wrapper.erase();
        }
    }
    let remark = "put a variable that flang had globalized back on the stack";
    let to_stack = |block: Value| {
        let (byte, bytes) = (module.context().int(8), block.operand(0));
        let first = block.block().function().blocks()[0].instructions()[0];
        let code = Builder::before(bytes.as_int().map_or(block, |_| first));
        let variable = match bytes.as_int() {
            Some(bytes) => code.alloca(byte.array(bytes as u64)),
            None => code.alloca_array(byte, bytes),
        };
        variable.set_alignment(ALIGNMENT);
        block.replace_uses_with(code.cast(variable, block.type_of()));
        block.erase();
        Some(())
    };
    edit_each(calls_of(module, ALLOC_SHARED), remark, to_stack) | !regions.is_empty()
}
