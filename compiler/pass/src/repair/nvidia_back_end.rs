//! Rewrites what NVIDIA's back end would drop or could not assemble. LLVM 22 needs it.

use devicertl_llvm::IntPredicate::LLVMIntEQ;
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMAtomicCmpXchg};
use devicertl_llvm::{Builder, Module, Value};

use super::miscompiles::NVIDIA_STACK;
use crate::ir::queries::is_nvidia;
use crate::ir::remark::edit_each;
use crate::ir::roots::roots;

/// The back end makes a loop of a `memmove` of this many bytes or more.
const LOOP_BYTES: i64 = 128;
const GENERIC_MEMMOVE: &str = "llvm.memmove.p0.p0.i64";

/// The back end deletes a long `memmove` between a generic address and any other. It finds the
/// address spaces itself, but not those of a volatile one.
pub fn keep_long_moves(module: &Module) -> bool {
    let mut forms = module.functions();
    forms.retain(|it| is_nvidia(module) && it.name().starts_with("llvm.memmove."));
    let remark = "kept the back end from dropping a `memmove`";
    edit_each(forms.into_iter().flat_map(Value::calls), remark, |call| {
        let is_short = call.operand(2).as_int().is_some_and(|it| it < LOOP_BYTES);
        (!is_short && call.operand(3).as_int() == Some(0)).then_some(())?;
        let (context, code) = (module.context(), Builder::before(call));
        let [to, from] = [0, 1].map(|it| code.cast(call.operand(it), context.pointer(0)));
        let bytes = code.resize(call.operand(2), context.int(64));
        let arguments = [to, from, bytes, context.int(1).constant(1)];
        code.call_named(module, GENERIC_MEMMOVE, context.void(), &arguments);
        call.erase();
        Some(())
    })
}

/// PTX has no compare-and-swap for the stack, which no other thread can reach anyway.
pub fn swap_plainly_on_the_stack(module: &Module) -> bool {
    let functions = module.functions().into_iter().filter(|_| is_nvidia(module));
    let mut swaps: Vec<_> = functions.flat_map(Value::instructions).collect();
    swaps.retain(|it| it.opcode() == Some(LLVMAtomicCmpXchg));
    let remark = "made a compare-and-swap on the stack a plain one";
    edit_each(swaps, remark, |swap| {
        let [address, expected, new] = [0, 1, 2].map(|it| swap.operand(it));
        let is_on_stack = |root: Value| root.opcode() == Some(LLVMAlloca);
        let is_own = address.type_of().address_space() == NVIDIA_STACK
            || roots(address).into_iter().all(is_on_stack);
        is_own.then_some(())?;
        let code = Builder::before(swap);
        let old = code.load(new.type_of(), address);
        let is_equal = code.compare(old, LLVMIntEQ, expected);
        code.store(code.select(is_equal, new, old), address);
        let result = code.with_field(swap.type_of().undef(), 0, old);
        swap.replace_uses_with(code.with_field(result, 1, is_equal));
        swap.erase();
        Some(())
    })
}
