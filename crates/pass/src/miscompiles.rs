//! Keeps two faults of LLVM 22's openmp-opt away from ordinary programs, whatever their runtime.

use devicertl_llvm::Opcode::{LLVMAlloca, LLVMGetElementPtr};
use devicertl_llvm::{Builder, Module, Type, Value, llvm};

use crate::code::Code;
use crate::count_edits;

/// A tail call promises not to touch its caller's stack. At link time openmp-opt moves escaped
/// variables to the stack and leaves that promise standing, so the callee's stores are dropped.
pub fn unmark_tail_calls(module: &Module) -> bool {
    let allocations = module.function("__kmpc_alloc_shared").map(Value::calls);
    let mut functions: Vec<_> = (allocations.unwrap_or_default().into_iter())
        .map(|call| call.block().function())
        .collect();
    functions.dedup();
    let unmark = |call: Value| {
        let kind = call
            .callee()
            .map(|_| llvm!(core::LLVMGetTailCallKind(call.0)));
        let is_marked = kind == Some(devicertl_llvm::sys::LLVMTailCallKind::LLVMTailCallKindTail);
        if is_marked {
            llvm!(core::LLVMSetTailCall(call.0, 0));
        }
        is_marked
    };
    count_edits(functions.into_iter().flat_map(Value::instructions), unmark) > 0
}

/// On NVIDIA openmp-opt may read a structure that was passed by value as stack memory. If the callee
/// only reads it, the inliner then leaves out the copy, and the access goes astray.
/// So the caller copies it to the stack; the optimiser drops the copy once it has done its job.
pub fn copy_by_value_arguments(module: &Module) -> bool {
    if !module.triple().starts_with("nvptx") {
        return false;
    }
    let calls = module.functions().into_iter().flat_map(Value::calls);
    let arguments = calls.flat_map(|call| {
        (0..llvm!(core::LLVMGetNumArgOperands(call.0))).map(move |index| (call, index))
    });
    count_edits(arguments, |(call, index)| {
        copy(module, call, index).is_some()
    }) > 0
}

fn copy(module: &Module, call: Value, index: u32) -> Option<()> {
    let attribute = |name: &str| {
        let kind = llvm!(core::LLVMGetEnumAttributeKindForName(
            name.as_ptr().cast(),
            name.len()
        ));
        let found = llvm!(core::LLVMGetCallSiteEnumAttribute(call.0, index + 1, kind));
        (!found.is_null()).then_some(found)
    };
    let by_value = attribute("byval")?;
    let original = Some(call.operand(index)).filter(|&it| !is_on_stack(it))?;
    let structure = Type(llvm!(core::LLVMGetTypeAttributeValue(by_value)));
    let alignment =
        attribute("align").map_or(1, |it| llvm!(core::LLVMGetEnumAttributeValue(it)) as u32);

    let copy = Code::variable(call, structure, c"devicertl.argument");
    copy.set_alignment(copy.alignment().max(alignment));
    let size = module.context().int(64).constant(module.size_of(structure));
    let builder = Builder::before(call);
    llvm!(core::LLVMBuildMemCpy(
        builder.0, copy.0, alignment, original.0, alignment, size.0
    ));
    call.set_operand(index, copy);
    // The callee now reads its caller's stack.
    llvm!(core::LLVMSetTailCall(call.0, 0));
    Some(())
}

fn is_on_stack(address: Value) -> bool {
    match address.opcode() {
        Some(LLVMGetElementPtr) => is_on_stack(address.operand(0)),
        opcode => opcode == Some(LLVMAlloca),
    }
}
