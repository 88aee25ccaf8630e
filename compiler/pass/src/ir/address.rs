//! Following the address of a local variable, and replacing it.

use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMLoad, LLVMPHI, LLVMStore};
use devicertl_llvm::{Builder, Value};

use super::queries::calls;

fn is_derived(address: Value) -> bool {
    matches!(
        address.opcode(),
        Some(LLVMAddrSpaceCast | LLVMGetElementPtr)
    )
}

pub fn origin(address: Value) -> Value {
    match is_derived(address) {
        true => origin(address.operand(0)),
        false => address,
    }
}

fn only_accesses(user: Value, address: Value) -> bool {
    match user.opcode() {
        Some(LLVMLoad) => true,
        Some(LLVMStore) => user.operand(0) != address,
        _ => calls(user, "llvm.lifetime."),
    }
}

pub fn escapes(address: Value) -> bool {
    address
        .users()
        .into_iter()
        .any(|user| match is_derived(user) {
            true => escapes(user),
            false => !only_accesses(user, address) && !calls(user, "llvm.mem"),
        })
}

/// Whether it is a `memcpy`, `memmove` or `memset` that is not volatile.
fn is_plain_transfer(user: Value) -> bool {
    let names = ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"];
    names.iter().any(|name| calls(user, name)) && user.operand(3).as_int() == Some(0)
}

/// On AMD a stack address has a type of its own, which few users can give up.
pub fn can_move(address: Value) -> bool {
    address.type_of().address_space() == Some(0)
        || address
            .users()
            .into_iter()
            .all(|user| match is_derived(user) {
                true => can_move(user),
                false => only_accesses(user, address) || is_plain_transfer(user),
            })
}

/// Replaces `old`, a parameter or an instruction, which [`can_move`], by the generic address `new`.
pub fn redirect(old: Value, new: Value) {
    if old.type_of() == new.type_of() {
        let markers = old.users().into_iter();
        markers
            .filter(|&it| calls(it, "llvm.lifetime."))
            .for_each(Value::erase);
        old.replace_uses_with(new);
    }
    // A user may be written again, so the list is read anew each time.
    while let Some(&user) = old.users().first() {
        if calls(user, "llvm.lifetime.") {
            user.erase();
        } else if user.opcode() == Some(LLVMAddrSpaceCast) {
            redirect(user, new);
        } else if user.opcode() == Some(LLVMGetElementPtr) {
            redirect(user, Builder::before(user).same_element(user, new));
        } else if is_plain_transfer(user) {
            let arguments = user.arguments().into_iter();
            let arguments: Vec<_> = arguments
                .map(|it| if it == old { new } else { it })
                .collect();
            Builder::before(user).same_transfer(user, &arguments);
            user.erase();
        } else {
            user.set_operand(u32::from(user.opcode() == Some(LLVMStore)), new);
        }
    }
    if old.opcode().is_some() {
        old.erase();
    }
}

/// The values that are stored in the variable at `address`.
pub fn contents(address: Value) -> Vec<Value> {
    let stored = |user: Value| match user.opcode() {
        Some(LLVMStore) if user.operand(1) == address => vec![user.operand(0)],
        _ if is_derived(user) => contents(user),
        _ => Vec::new(),
    };
    address.users().into_iter().flat_map(stored).collect()
}

/// The instructions that name `constant`, directly or in an expression.
pub fn instructions_naming(constant: Value) -> Vec<Value> {
    let naming = |user: Value| match user.is_constant_expression() {
        true => instructions_naming(user),
        false => vec![user],
    };
    constant.users().into_iter().flat_map(naming).collect()
}

/// Has `function` use a new `alloca` in place of `global`.
pub fn replace_by_local(function: Value, global: Value) -> Value {
    let first = function.blocks()[0].instructions()[0];
    let variable = Builder::variable(first, global.value_type(), c"devicertl.local");
    variable.set_alignment(global.alignment().max(variable.alignment()));
    let mut users = instructions_naming(global);
    users.retain(|it| it.opcode().is_some() && it.block().function() == function);
    for instruction in users {
        for (index, operand) in (0..).zip(instruction.operands()) {
            let place = match instruction.opcode() == Some(LLVMPHI) {
                true => instruction.incoming_block(index).terminator(),
                false => instruction,
            };
            if let Some(local) = rebuild(&Builder::before(place), operand, global, variable) {
                instruction.set_operand(index, local);
            }
        }
    }
    variable
}

/// What the constant `address` would be, had it been computed from `variable` in place of `global`.
fn rebuild(code: &Builder, address: Value, global: Value, variable: Value) -> Option<Value> {
    if address == global {
        return Some(code.cast(variable, global.context().pointer(0)));
    }
    address.is_constant_expression().then_some(())?;
    let parts: Vec<_> = address
        .operands()
        .into_iter()
        .map(|it| (it, rebuild(code, it, global, variable)))
        .collect();
    let start = parts.iter().find_map(|it| it.1)?;
    let part = |index: usize| parts[index].1.unwrap_or(parts[index].0);
    Some(match address.operation()? {
        LLVMAddrSpaceCast => start,
        LLVMGetElementPtr => code.same_element(address, start),
        cast if parts.len() == 1 => code.convert(cast, start, address.type_of()),
        operation => code.binary(operation, part(0), part(1)),
    })
}
