//! The result that `atomic compare capture` gives a signed variable, which LLVM 22 makes -1 for true.

use devicertl_llvm::Opcode::{LLVMAtomicCmpXchg, LLVMExtractValue, LLVMSExt};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::{is_gpu, users_by};
use crate::ir::remark::edit_each;

pub fn capture_one_for_true(module: &Module) -> bool {
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let results = (instructions.filter(|it| it.opcode() == Some(LLVMAtomicCmpXchg)))
        .flat_map(|it| users_by(it, LLVMExtractValue))
        .filter(|it| it.type_of().int_bits() == Some(1))
        .flat_map(|it| users_by(it, LLVMSExt));
    let correct = |result: Value| {
        result
            .replace_uses_with(Builder::before(result).resize(result.operand(0), result.type_of()));
        result.erase();
        Some(())
    };
    is_gpu(module) && edit_each(results, "made a captured comparison 1 for true", correct)
}
