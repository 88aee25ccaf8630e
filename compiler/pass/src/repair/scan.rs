//! Repairs clang's code for the `scan` directive, which was written for the host.

use devicertl_abi::entry_points::{
    ALIGNED_BARRIER, HARDWARE_THREAD, MASTER, parallel, static_init,
};
use devicertl_llvm::AtomicOperation::LLVMAtomicRMWBinOpXchg;
use devicertl_llvm::Opcode::{
    LLVMAddrSpaceCast, LLVMAlloca, LLVMFPToUI, LLVMOr, LLVMSub, LLVMUIToFP,
};
use devicertl_llvm::{Block, Builder, IntPredicate, Module, Value};

use crate::ir::environment::spmd_kernels;
use crate::ir::globalized::{allocate, bytes_of, free, team_variable};
use crate::ir::queries::{calls, calls_in, calls_in_region, calls_of, is_gpu, only, users_by};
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

/// In an SPMD kernel each thread makes the buffer of partial results on its own stack. It is the only
/// array of variable length that can come before such a kernel's region.
pub fn share_buffers(module: &Module) -> bool {
    let scopes = (spmd_kernels(module).into_iter())
        .flat_map(|kernel| calls_in_region(kernel, "llvm.stacksave"))
        .filter(|it| !calls_in(it.block().function(), parallel::NAME).is_empty());
    edit_each(scopes, "gave the team one buffer for a scan", |start| {
        share_scope(module, start)
    })
}

fn share_scope(module: &Module, start: Value) -> Option<()> {
    let function = start.block().function();
    // With `distribute`, a private copy of the user's own array may be here too.
    calls_in(function, static_init::DISTRIBUTE)
        .is_empty()
        .then_some(())?;
    let end = only(calls_in(function, "llvm.stackrestore"))?;
    let mut buffers = start.block().instructions();
    buffers.retain(|it| it.opcode() == Some(LLVMAlloca) && it.operand(0).as_int() != Some(1));
    buffers.first()?;
    barrier(module, &Builder::before(end));
    // Each is freed before the one that was made before it.
    let mut buffers = buffers.into_iter();
    buffers
        .try_fold(end, |next, buffer| share(module, buffer, next))
        .map(drop)
}

/// Has all threads use thread 0's buffer. Returns the call, just before `end`, that frees it.
fn share(module: &Module, buffer: Value, end: Value) -> Option<Value> {
    let (context, code) = (module.context(), Builder::before(buffer));
    let (int, pointer) = (context.int(32), context.pointer(0));
    let address = match buffer.type_of() == pointer {
        true => buffer,
        false => only(users_by(buffer, LLVMAddrSpaceCast))?,
    };
    let thread = code.call_named(module, HARDWARE_THREAD, int, &[]);
    let is_first = code.compare(thread, IntPredicate::LLVMIntEQ, int.zero());
    let bytes = bytes_of(module, &code, buffer);
    let bytes = code.select(is_first, bytes, bytes.type_of().zero());
    let own = allocate(module, &code, bytes);
    // The other threads write the second slot. openmp-opt would take what a plain store wrote for
    // each thread's own block. The barrier orders it.
    let shared = team_variable(module, "devicertl.scan", pointer.array(2));
    let slot = code.element(pointer, shared, code.at_most(thread, 1));
    code.atomic(LLVMAtomicRMWBinOpXchg, slot, own, "");
    barrier(module, &code);
    address.replace_uses_with(code.load(pointer, shared));
    address.erase();
    if address != buffer {
        buffer.erase();
    }
    Some(free(module, &Builder::before(end), own, bytes))
}

/// Orders the buffer's making before, and its freeing after, every thread's use of it.
fn barrier(module: &Module, code: &Builder) {
    let context = module.context();
    let arguments = [context.pointer(0).zero(), context.int(32).zero()];
    code.call_named(module, ALIGNED_BARRIER, context.void(), &arguments);
}
