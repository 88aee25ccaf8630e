//! Calls through a host's function pointer, and virtual calls on an object that the host made. LLVM 22
//! needs it.
//!
//! For functions that are declared `indirect`, and for the classes of mapped objects, clang has the host
//! send the device a table of addresses. It never writes the code that looks them up.

use devicertl_abi::entry_points::INDIRECT_LOOKUP;
use devicertl_abi::symbols::KERNEL_PREFIX;
use devicertl_llvm::Opcode::{LLVMGetElementPtr, LLVMLoad};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::{calls, is_gpu};
use crate::ir::remark::edit_each;
use crate::ir::roots::is_pointer;

/// Runs on each file and again on the whole program, since the call may be in another file than the
/// function. A program without such a table pays nothing.
pub fn look_up(module: &Module) -> bool {
    let is_entry = |it: &Value| {
        it.name().starts_with(KERNEL_PREFIX) && it.initializer().is_some_and(is_pointer)
    };
    if !is_gpu(module) || !module.globals().iter().any(is_entry) {
        return false;
    }
    let pointer = module.context().pointer(0);
    let lookup = module.declare(INDIRECT_LOOKUP, pointer.function(&[pointer]));
    // The link would otherwise leave it out before this rule sees the other files.
    module.keep(lookup);
    // The runtime serves every GPU, so its functions name none.
    let functions = module
        .functions()
        .into_iter()
        .filter(|it| it.text_attribute("target-cpu").is_some());
    let is_indirect = |call: &Value| {
        call.callee().is_some_and(|it| {
            !it.is_constant_value() && it.assembly_text().is_none() && !calls(it, INDIRECT_LOOKUP)
        })
    };
    let sites: Vec<_> = functions
        .flat_map(Value::instructions)
        .filter(is_indirect)
        .collect();
    edit_each(
        sites,
        "looked up the device's address for an indirect call",
        |call| {
            let callee = call.callee()?;
            if callee.opcode() == Some(LLVMLoad) {
                // It may come from a virtual table. The lookup leaves any other address as it is.
                let entry = callee.operand(0);
                let indexes = entry.opcode() == Some(LLVMGetElementPtr);
                translate(
                    lookup,
                    if indexes { entry } else { callee },
                    0,
                    may_be_table,
                );
            }
            translate(lookup, call, call.arguments().len() as u32, |_| true);
            Some(())
        },
    );
    true
}

fn may_be_table(address: Value) -> bool {
    let is_on_stack = address.type_of().address_space().is_some_and(|it| it > 1);
    !address.is_constant_value() && !is_on_stack && !calls(address, INDIRECT_LOOKUP)
}

fn translate(lookup: Value, user: Value, index: u32, applies: fn(Value) -> bool) {
    let (code, address) = (Builder::before(user), user.operand(index));
    if applies(address) {
        let found = code.call(lookup, &[code.cast(address, lookup.type_of())]);
        user.set_operand(index, code.cast(found, address.type_of()));
    }
}
