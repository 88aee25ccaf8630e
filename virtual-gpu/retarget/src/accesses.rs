//! Which memory an instruction uses, and what the simulator is told of that.

use std::mem::offset_of;

use devicertl_llvm::{Builder, IntPredicate, Module, Opcode, Place, Type, Value};
use devicertl_virtual_abi::{Op, Registers};

use crate::helpers::{Helpers, Site};
use crate::shared;

const CONSTANT_ADDRESS_SPACE: u32 = 4;
pub const PRIVATE_ADDRESS_SPACE: u32 = 5;

/// One use of memory.
struct Access {
    pointer: Value,
    /// The number of bytes, an integer of any width.
    bytes: Value,
    /// What a GPU needs the address to be a multiple of.
    alignment: u64,
    writes: bool,
}

/// What a pointer is known to lead to.
#[derive(PartialEq, Eq)]
enum Origin {
    Stack,
    Variable,
    Unknown,
}

/// Checks the addresses that `instruction` uses, and lets other lanes run before an atomic or
/// volatile access.
pub fn watch(module: &Module, helpers: &Helpers, site: Site, instruction: Value, is_amd: bool) {
    let code = Builder::before(instruction);
    let polled = polled(instruction);
    let written = written_value(instruction).map(Value::type_of);
    let compared = polled.and(written).filter(|&of| of.fits_a_word());

    for access in accesses(module, instruction, is_amd) {
        let words = || {
            let low_bits = code.word().constant(access.alignment - 1);
            [
                code.as_word(access.pointer),
                code.as_word(access.bytes),
                low_bits,
            ]
        };
        match (origin(access.pointer), access.writes && compared.is_none()) {
            (Origin::Stack, _) | (Origin::Variable, false) => {
                if access.alignment > 1
                    && is_reinterpreted(module, access.pointer, access.alignment)
                {
                    helpers.check_alignment(&code, site, words());
                }
            }
            (_, true) => helpers.check_write(&code, site, words()),
            (_, false) => helpers.check_read(&code, site, words()),
        }
    }
    if let Some(pointer) = polled {
        helpers.simulate(&code, site, Op::Poll, &[code.as_word(pointer)]);
        if let Some(of) = compared {
            note_change(
                site,
                instruction,
                pointer,
                module.context().int(module.size_of(of) as u32 * 8),
            );
        }
    }
}

/// Tells the simulator if `write` changes its variable, which a failed attempt at a lock does not.
fn note_change(site: Site, write: Value, variable: Value, bits: Type) {
    let read = |code: &Builder| {
        let value = code.load_at(bits, variable, 0);
        value.make_volatile();
        value
    };
    let before = read(&Builder::before(write));
    let code = Builder::after(write);
    let differs = code.as_word(code.compare(before, IntPredicate::LLVMIntNE, read(&code)));
    let at = offset_of!(Registers, changed);
    let so_far = code.load_at(code.word(), site.registers, at);
    code.store_at(
        code.binary(Opcode::LLVMOr, so_far, differs),
        site.registers,
        at,
    );
}

/// Whether `instruction` only puts a parameter on the stack, as unoptimised functions begin by doing.
pub fn saves_a_parameter(instruction: Value) -> bool {
    instruction.source_line().is_none()
        && match instruction.opcode() {
            Some(Opcode::LLVMStore) => origin(instruction.operand(1)) == Origin::Stack,
            opcode => opcode == Some(Opcode::LLVMAddrSpaceCast),
        }
}

/// The variable that an atomic or volatile instruction uses, unless it is the lane's own.
pub fn polled(instruction: Value) -> Option<Value> {
    let pointer = pointer_operand(instruction)?;
    let is_shared = instruction.is_atomic() || instruction.is_volatile();
    (is_shared && origin(pointer) != Origin::Stack).then_some(pointer)
}

/// Whether `instruction` calls through a pointer or an alias.
pub fn is_indirect_call(instruction: Value) -> bool {
    instruction
        .callee()
        .is_some_and(|callee| !callee.is_function() && callee.assembly_text().is_none())
}

/// Whether `instruction` may read or write memory.
pub fn uses_memory(instruction: Value) -> bool {
    pointer_operand(instruction).is_some() || instruction.callee().is_some()
}

/// Whether `pointer` was stepped through an array whose elements are less aligned than `alignment`.
fn is_reinterpreted(module: &Module, pointer: Value, alignment: u64) -> bool {
    match pointer.operation() {
        Some(Opcode::LLVMAddrSpaceCast) => is_reinterpreted(module, pointer.operand(0), alignment),
        Some(Opcode::LLVMGetElementPtr) => {
            let is_even = |index: &Value| {
                index
                    .as_int()
                    .is_some_and(|it| (it as u64).is_multiple_of(alignment))
            };
            let step = u64::from(module.alignment_of(pointer.indexed_type()));
            (step < alignment && !pointer.operands()[1..].iter().all(is_even))
                || is_reinterpreted(module, pointer.operand(0), alignment)
        }
        _ => false,
    }
}

fn accesses(module: &Module, instruction: Value, is_amd: bool) -> Vec<Access> {
    let access = |pointer, bytes: Value, promised: u64, writes| {
        // A GPU's back end uses the widest instruction that the promised alignment allows.
        let widest = bytes
            .as_int()
            .map_or(1, |bytes| 1 << (bytes as u64).clamp(1, 16).ilog2());
        // AMD's stack is made of 4-byte words, and LLVM packs variadic arguments accordingly.
        let is_in_words = is_amd && origin(pointer) == Origin::Stack;
        let widest = if is_in_words { widest.min(4) } else { widest };
        Access {
            pointer,
            bytes,
            alignment: promised.clamp(1, widest),
            writes,
        }
    };
    let number = |bytes| module.context().int(64).constant(bytes);
    let single = |pointer, writes| {
        let of = written_value(instruction).unwrap_or(instruction).type_of();
        vec![access(
            pointer,
            number(module.size_of(of)),
            instruction.alignment().into(),
            writes,
        )]
    };
    let range = |index, writes| {
        let promised = instruction.number_attribute(Place::Parameter(index), "align");
        access(
            instruction.operand(index),
            instruction.operand(2),
            promised.unwrap_or(1),
            writes,
        )
    };
    match (instruction.callee(), pointer_operand(instruction)) {
        (Some(callee), _) if is_indirect_call(instruction) => {
            vec![access(callee, number(1), 1, false)]
        }
        (Some(callee), _) => match callee.name().split('.').collect::<Vec<_>>()[..] {
            ["llvm", "memcpy" | "memmove", ..] => vec![range(0, true), range(1, false)],
            ["llvm", "memset", ..] => vec![range(0, true)],
            _ => Vec::new(),
        },
        (None, Some(pointer)) => single(pointer, written_value(instruction).is_some()),
        (None, None) => Vec::new(),
    }
}

/// The address that a load, a store or an atomic instruction uses.
pub fn pointer_operand(instruction: Value) -> Option<Value> {
    match instruction.opcode()? {
        Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => {
            Some(instruction.operand(0))
        }
        Opcode::LLVMStore => Some(instruction.operand(1)),
        _ => None,
    }
}

/// The value that a store or an atomic instruction may write.
pub fn written_value(instruction: Value) -> Option<Value> {
    match instruction.opcode()? {
        Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => Some(instruction.operand(1)),
        Opcode::LLVMStore => Some(instruction.operand(0)),
        _ => None,
    }
}

fn origin(mut pointer: Value) -> Origin {
    loop {
        match pointer.type_of().address_space() {
            Some(PRIVATE_ADDRESS_SPACE) => return Origin::Stack,
            Some(shared::ADDRESS_SPACE | CONSTANT_ADDRESS_SPACE) => return Origin::Variable,
            _ => {}
        }
        match pointer.operation() {
            Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) => {
                pointer = pointer.operand(0)
            }
            Some(Opcode::LLVMAlloca) => return Origin::Stack,
            None if pointer.is_global_variable() || pointer.is_function() || pointer.is_alias() => {
                return Origin::Variable;
            }
            _ => return Origin::Unknown,
        }
    }
}
