//! Removes the release of a variable that is no longer globalized. LLVM 22 needs it.
//!
//! openmp-opt sometimes moves a variable to the stack and leaves its `__kmpc_free_shared`, which then
//! hands a stack address to the heap.

use devicertl_abi::entry_points::FREE_SHARED;
use devicertl_llvm::Module;
use devicertl_llvm::Opcode::LLVMAlloca;

use crate::ir::address::origin;
use crate::ir::queries::calls_of;
use crate::ir::remark::edit_each;

pub fn remove(module: &Module) -> bool {
    let remark = "removed the release of a variable on the stack";
    edit_each(calls_of(module, FREE_SHARED), remark, |release| {
        let block = origin(*release.arguments().first()?);
        (block.opcode() == Some(LLVMAlloca)).then(|| release.erase())
    })
}
