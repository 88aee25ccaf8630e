//! Repairs clang's code for the `scan` directive, which was written for the host.

use devicertl_abi::entry_points::MASTER;
use devicertl_llvm::Opcode::{LLVMFPToUI, LLVMOr, LLVMSub, LLVMUIToFP};
use devicertl_llvm::{Block, Builder, Module, Value};

use crate::ir::queries::{calls, calls_of, is_gpu, only};
use crate::ir::remark::edit_each;

/// clang counts a scan's rounds as `ceil(log2(n))` in `double`, which neither GPU can compile.
pub fn count_rounds_in_integers(module: &Module) -> bool {
    let logarithms = calls_of(module, "llvm.log2.f64");
    let remark = "counted a scan's rounds in integers";
    is_gpu(module) && edit_each(logarithms, remark, |call| count_rounds(module, call))
}

fn count_rounds(module: &Module, logarithm: Value) -> Option<()> {
    let length = Some(logarithm.operand(0)).filter(|it| it.opcode() == Some(LLVMUIToFP))?;
    let ceiling = only(logarithm.users()).filter(|&it| calls(it, "llvm.ceil."))?;
    let rounds = only(ceiling.users()).filter(|it| it.opcode() == Some(LLVMFPToUI))?;
    // clang's four instructions open a `master` region, before any variable is read.
    let opens_master = |block: &Block| {
        block.successors().first() == Some(&length.block())
            && block.instructions().into_iter().any(|it| calls(it, MASTER))
    };
    (length.block().instructions()[0] == length).then_some(())?;
    length
        .block()
        .function()
        .blocks()
        .iter()
        .any(opens_master)
        .then_some(())?;

    let (code, wide) = (Builder::before(rounds), module.context().int(64));
    let last = code.binary(
        LLVMSub,
        code.resize(length.operand(0), wide),
        wide.constant(1),
    );
    // clang's loop runs once before it looks at the count, so that must not be 0.
    let last = code.binary(LLVMOr, last, wide.constant(1));
    let zero_is_poison = module.context().int(1).zero();
    let zeros = code.call_named(module, "llvm.ctlz.i64", wide, &[last, zero_is_poison]);
    let bits = code.binary(LLVMSub, wide.constant(64), zeros);
    rounds.replace_uses_with(code.resize(bits, rounds.type_of()));
    [rounds, ceiling, logarithm]
        .into_iter()
        .for_each(Value::erase);
    Some(())
}
