//! Structures that a function takes by value and shares with a parallel region, such as a lambda.
//!
//! clang moves every other shared variable off the stack, which a generic kernel's workers cannot read.

use devicertl_abi::entry_points::parallel::{self, SHARED_VARIABLES};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMRet};
use devicertl_llvm::{Builder, Module, Place, Value};

use crate::ir::address::{can_move, contents, origin, redirect};
use crate::ir::globalized::{allocate, bytes_of, free};
use crate::ir::queries::calls_of;
use crate::ir::region::has_wrapper;
use crate::ir::remark::edit_each;

pub fn share_with_regions(module: &Module) -> bool {
    let share_all = |region: Value| {
        let function = region.block().function();
        let variables = || contents(origin(region.operand(SHARED_VARIABLES)));
        // Each edit replaces addresses, so the list is read again.
        let mut is_edited = false;
        while (variables().into_iter()).any(|it| share(module, function, origin(it)).is_some()) {
            is_edited = true;
        }
        is_edited.then_some(())
    };
    let regions = calls_of(module, parallel::NAME)
        .into_iter()
        .filter(|&it| has_wrapper(it));
    edit_each(
        regions,
        "globalized a by-value structure that a region shares",
        share_all,
    )
}

/// The parameter is the caller's memory, or else has been copied to a local variable.
fn share(module: &Module, function: Value, variable: Value) -> Option<()> {
    (function.text_attribute("kernel").is_none() && can_move(variable)).then_some(())?;
    let entry = function.blocks()[0].instructions();
    let start = entry
        .into_iter()
        .find(|it| it.opcode() != Some(LLVMAlloca))?;
    let code = Builder::before(start);
    let is_local = variable.opcode() == Some(LLVMAlloca);
    let bytes = if is_local {
        variable.operand(0).as_int()?;
        bytes_of(module, &code, variable)
    } else {
        let index = function
            .parameters()
            .iter()
            .position(|&it| it == variable)?;
        let structure = function.type_attribute(Place::Parameter(index as u32), "byval")?;
        module.context().int(64).constant(module.size_of(structure))
    };

    let block = allocate(module, &code, bytes);
    redirect(variable, block);
    if !is_local {
        Builder::after(block).copy(block, variable, bytes);
    }
    for end in function.instructions() {
        if end.opcode() == Some(LLVMRet) {
            free(module, &Builder::before(end), block, bytes);
        }
    }
    Some(())
}
