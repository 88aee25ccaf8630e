//! Keeps faults of LLVM 22 away from ordinary programs, whatever their runtime.

use std::collections::HashSet;

use devicertl_abi::entry_points::ALLOC_SHARED;
use devicertl_llvm::Opcode::{
    LLVMAddrSpaceCast, LLVMAlloca, LLVMGetElementPtr, LLVMLoad, LLVMPHI, LLVMSelect,
};
use devicertl_llvm::{Builder, Module, Place, Value};

use crate::ir::address::origin;
use crate::ir::queries::{calls_of, is_nvidia};
use crate::ir::remark::edit_each;

pub const NVIDIA_STACK: Option<u32> = Some(5);

/// A tail call promises not to touch its caller's stack. At link time openmp-opt moves globalized
/// variables to the stack and leaves that promise standing, so the callee's stores are dropped.
pub fn unmark_tail_calls(module: &Module) -> bool {
    let mut functions: Vec<_> = (calls_of(module, ALLOC_SHARED).into_iter())
        .map(|call| call.block().function())
        .collect();
    functions.dedup();
    let unmark = |call: Value| call.is_tail_call().then(|| call.unmark_tail_call());
    let calls = functions.into_iter().flat_map(Value::instructions);
    edit_each(
        calls,
        "unmarked a tail call that may use a globalized variable",
        unmark,
    )
}

/// On NVIDIA openmp-opt may read a structure that was passed by value as stack memory. If the callee
/// only reads it, the inliner then leaves out the copy, and the access goes astray.
/// So the caller copies it to the stack; the optimiser drops the copy once it has done its job.
pub fn copy_by_value_arguments(module: &Module) -> bool {
    if !is_nvidia(module) {
        return false;
    }
    let calls = module.functions().into_iter().flat_map(Value::calls);
    edit_each(calls, "copied a by-value argument to the stack", |call| {
        let arguments = 0..call.arguments().len() as u32;
        let copies = arguments.filter_map(|index| copy(module, call, index));
        (copies.count() > 0).then_some(())
    })
}

fn copy(module: &Module, call: Value, index: u32) -> Option<()> {
    let place = Place::Parameter(index);
    let structure = call.type_attribute(place, "byval")?;
    let original =
        Some(call.operand(index)).filter(|&it| origin(it).opcode() != Some(LLVMAlloca))?;
    let alignment = call.number_attribute(place, "align").unwrap_or(1) as u32;

    let copy = Builder::variable(call, structure, c"devicertl.argument");
    copy.set_alignment(copy.alignment().max(alignment));
    let size = module.context().int(64).constant(module.size_of(structure));
    Builder::before(call).copy_aligned(copy, original, size, alignment);
    call.set_operand(index, copy);
    // The callee now reads its caller's stack.
    call.unmark_tail_call();
    Some(())
}

/// On NVIDIA openmp-opt reads a local array as stack memory. If the array is never written, LLVM then
/// replaces it by the constant that it was copied from, and goes on reading that as stack memory.
pub fn read_constants_as_global(module: &Module) -> bool {
    if !is_nvidia(module) {
        return false;
    }
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let loads = instructions.filter(|it| it.opcode() == Some(LLVMLoad));
    edit_each(
        loads,
        "read a constant array as global memory",
        read_generically,
    )
}

fn read_generically(load: Value) -> Option<()> {
    let address = load.operand(0);
    if address.type_of().address_space() != NVIDIA_STACK || !may_be_in_global(address) {
        return None;
    }
    load.set_operand(0, generic(&Builder::before(load), address)?);
    Some(())
}

fn may_be_in_global(address: Value) -> bool {
    let (mut seen, mut waiting) = (HashSet::new(), vec![address]);
    while let Some(value) = waiting.pop() {
        match value.operation().filter(|_| seen.insert(value)) {
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast) => waiting.push(value.operand(0)),
            Some(LLVMSelect | LLVMPHI) => waiting.extend(value.operands()),
            _ if value.is_global_variable() => return true,
            _ => {}
        }
    }
    false
}

/// A stack address, computed again without the cast that made it one.
fn generic(code: &Builder, address: Value) -> Option<Value> {
    let part = |index| generic(code, address.operand(index));
    Some(match address.operation()? {
        LLVMAddrSpaceCast => code.cast(address.operand(0), address.context().pointer(0)),
        LLVMGetElementPtr => code.same_element(address, part(0)?),
        LLVMSelect => code.select(address.operand(0), part(1)?, part(2)?),
        _ => return None,
    })
}
