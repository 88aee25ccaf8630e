//! A function's variables on the stack.

use std::collections::HashMap;

use devicertl_llvm::Opcode::{
    LLVMAlloca, LLVMCall, LLVMGetElementPtr, LLVMLoad, LLVMRet, LLVMStore,
};
use devicertl_llvm::{Builder, Module, Opcode, Value};
use devicertl_virtual_abi::Op;
use devicertl_virtual_abi::check::RED_ZONE_BYTES;

use super::pointers::{base, calls, uses};
use super::requests::ask;
use super::sites::Sites;

/// The taint of a variable that has not been written. A read turns it into the number of its site.
pub const UNWRITTEN: u64 = u64::MAX;

/// How a variable is watched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Local {
    /// A scalar whose address is not taken. Its taint is in this other variable.
    Scalar(Value),
    /// One of the compiler's own, which is not watched.
    Internal,
    /// The simulator watches it, between red zones.
    Watched,
}

pub struct Locals {
    variables: Vec<Value>,
    kinds: HashMap<Value, Local>,
    /// The function's instructions, before any were added.
    pub instructions: Vec<Value>,
}

impl Locals {
    pub fn of(module: &Module, sites: &Sites, function: Value) -> Self {
        // These marks must name a whole `alloca`, which a variable between red zones is not.
        let marks = function
            .instructions()
            .into_iter()
            .filter(|&it| calls(it, "llvm.lifetime."));
        marks.for_each(Value::erase);
        let instructions = function.instructions();
        let mut variables = instructions.clone();
        variables.retain(|it| it.opcode() == Some(LLVMAlloca));
        let kind = |&variable: &Value| {
            let kind = if is_scalar(variable) {
                let word = module.context().int(64);
                let taint = Builder::variable(variable, word, c"taint");
                Builder::after(variable).store(word.constant(UNWRITTEN), taint);
                Local::Scalar(taint)
            } else if !sites.is_declared(variable)
                && variable.operand(0).as_int().is_some()
                && is_plain(variable)
            {
                Local::Internal
            } else {
                Local::Watched
            };
            (variable, kind)
        };
        Self {
            kinds: variables.iter().map(kind).collect(),
            variables,
            instructions,
        }
    }

    /// The variable that `pointer` leads into, if it is known to be one of these.
    pub fn at(&self, pointer: Value) -> Option<Local> {
        self.kinds.get(&base(pointer).0).copied()
    }

    /// Puts the watched variables between red zones, and tells the simulator how long they live.
    pub fn declare(mut self, module: &Module, sites: &mut Sites, function: Value) {
        self.variables.retain(|it| self.kinds[it] == Local::Watched);
        for &variable in &self.variables {
            let (code, site) = (Builder::before(variable), sites.of(variable, variable));
            let word = code.word();
            let each = word.constant(module.size_of(variable.allocated_type()));
            let bytes = code.binary(Opcode::LLVMMul, code.as_word(variable.operand(0)), each);
            let before = RED_ZONE_BYTES.max(variable.alignment().into());
            // The simulator counts in words of 4 bytes.
            let room = code.binary(
                Opcode::LLVMAdd,
                bytes,
                word.constant(before + RED_ZONE_BYTES + 4),
            );
            let block = code.alloca(module.context().int(8));
            block.set_operand(0, room);
            block.set_alignment(variable.alignment().max(4));
            let start = code.offset(block, before as usize);
            ask(module, &code, Op::Declare, &[site, start, bytes]);
            variable.replace_uses_with(code.cast(start, variable.type_of()));
        }
        if self.variables.is_empty() {
            return;
        }
        for instruction in function.instructions() {
            let code = Builder::before(instruction);
            let end = if instruction.opcode() == Some(LLVMRet) {
                let own = module.context().int(32).zero();
                code.call_named(module, "llvm.frameaddress.p0", code.pointer(), &[own])
            } else if calls(instruction, "llvm.stackrestore") {
                instruction.operand(0)
            } else {
                continue;
            };
            ask(module, &code, Op::Release, &[end]);
        }
    }
}

/// Whether `variable` is one number or pointer, which is only read and written whole.
fn is_scalar(variable: Value) -> bool {
    let of = variable.allocated_type();
    let is_whole = |(user, address): (Value, Value)| {
        let value = match user.opcode() {
            Some(LLVMLoad) => user,
            Some(LLVMStore) if user.operand(0) != address => user.operand(0),
            _ => return false,
        };
        value.type_of() == of && !user.is_atomic() && !user.is_volatile()
    };
    of.fits_a_word()
        && variable.operand(0).as_int() == Some(1)
        && uses(variable).into_iter().all(is_whole)
}

/// Whether `pointer` is only read, written and passed on, at offsets that do not vary.
fn is_plain(pointer: Value) -> bool {
    uses(pointer)
        .into_iter()
        .all(|(user, address)| match user.opcode() {
            Some(LLVMLoad | LLVMCall) => true,
            Some(LLVMStore) => user.operand(0) != address,
            Some(LLVMGetElementPtr) => !base(user).1 && is_plain(user),
            _ => false,
        })
}
