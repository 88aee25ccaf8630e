//! Avoids frame pointers, and aligns the frames that need one. CUDA 13.0 needs it.
//!
//! `ptxas` aligns such a frame to 8 bytes, and yet stores 16 at a time in it.

use devicertl_llvm::Opcode::LLVMAlloca;
use devicertl_llvm::{Module, Value};

use crate::ir::queries::{calls_in, is_in_frame, is_nvidia};
use crate::ir::remark::edit_each;

const WIDEST_STORE_BYTES: u32 = 16;

/// flang saves the stack around each `block` and many loops, which is enough for a frame pointer.
pub fn avoid_or_align(module: &Module) -> bool {
    let functions = module.functions().into_iter().filter(|_| is_nvidia(module));
    let remark = "kept `ptxas` from a fault with a frame pointer";
    edit_each(functions, remark, |function| {
        let mut variables = function.instructions();
        variables.retain(|it| it.opcode() == Some(LLVMAlloca));
        if variables.iter().all(|&it| is_in_frame(it)) {
            return remove_saves(function);
        }
        variables.retain(|it| it.alignment() < WIDEST_STORE_BYTES);
        let (fixed, dynamic): (Vec<_>, Vec<_>) =
            variables.into_iter().partition(|&it| is_in_frame(it));
        // One variable aligns the whole frame.
        let raised: Vec<_> = fixed.into_iter().take(1).chain(dynamic).collect();
        raised
            .iter()
            .for_each(|it| it.set_alignment(WIDEST_STORE_BYTES));
        raised.first().map(drop)
    })
}

fn remove_saves(function: Value) -> Option<()> {
    calls_in(function, "llvm.stackrestore")
        .into_iter()
        .for_each(Value::erase);
    let saves = calls_in(function, "llvm.stacksave");
    for &save in &saves {
        save.replace_uses_with(save.type_of().undef());
        save.erase();
    }
    saves.first().map(drop)
}
