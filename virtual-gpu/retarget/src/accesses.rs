//! Which memory an instruction uses, and what the simulator is told of that.

use std::mem::offset_of;

use devicertl_llvm::{IntPredicate, Module, Opcode, Type, Value, llvm};
use devicertl_virtual_abi::{Op, Registers};

use crate::helpers::{Helpers, Site};
use crate::ir::{self, Writer};
use crate::shared;

const CONSTANT_ADDRESS_SPACE: u32 = 4;
const PRIVATE_ADDRESS_SPACE: u32 = 5;

/// One use of memory.
struct Access {
    pointer: Value,
    /// The number of bytes, where that may be zero.
    bytes: Option<Value>,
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
pub fn watch(module: &Module, helpers: &Helpers, site: Site, instruction: Value) {
    let writer = Writer::before(instruction);
    let polled = polled(instruction);
    let written = written_value(instruction).map(Value::type_of);
    let compared = polled.and(written).filter(|&of| ir::fits_a_word(of));

    for access in accesses(instruction) {
        let bytes = || match access.bytes {
            Some(bytes) => writer.widen(bytes),
            None => writer
                .word
                .constant(written.map_or(1, |of| module.size_of(of))),
        };
        let address = || writer.widen(access.pointer);
        match (origin(access.pointer), access.writes && compared.is_none()) {
            (Origin::Stack, _) | (Origin::Variable, false) => {}
            (_, true) => helpers.check_write(&writer, site, address(), bytes()),
            (_, false) => helpers.check_read(&writer, site, address(), bytes()),
        }
    }
    if let Some(pointer) = polled {
        helpers.simulate(&writer, site, Op::Poll, &[writer.widen(pointer)]);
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
    let read = |writer: &Writer| {
        let value = writer.load(bits, variable, 0);
        llvm!(core::LLVMSetVolatile(value.0, 1));
        value
    };
    let before = read(&Writer::before(write));
    let writer = Writer::before(Value(llvm!(core::LLVMGetNextInstruction(write.0))));
    let differs = writer.widen(writer.compare(before, IntPredicate::LLVMIntNE, read(&writer)));
    let at = offset_of!(Registers, changed);
    let so_far = writer.load(writer.word, site.registers, at);
    writer.store(
        writer.binary(Opcode::LLVMOr, so_far, differs),
        site.registers,
        at,
    );
}

/// Whether `instruction` only puts a parameter on the stack, as unoptimised functions begin by doing.
pub fn saves_a_parameter(instruction: Value) -> bool {
    llvm!(core::LLVMGetDebugLocLine(instruction.0)) == 0
        && match instruction.opcode() {
            Some(Opcode::LLVMStore) => origin(instruction.operand(1)) == Origin::Stack,
            opcode => opcode == Some(Opcode::LLVMAddrSpaceCast),
        }
}

/// The variable that an atomic or volatile instruction uses, unless it is the lane's own.
pub fn polled(instruction: Value) -> Option<Value> {
    let pointer = pointer_operand(instruction)?;
    let is_atomic = llvm!(core::LLVMIsAtomic(instruction.0)) != 0;
    let is_volatile = llvm!(core::LLVMGetVolatile(instruction.0)) != 0;
    ((is_atomic || is_volatile) && origin(pointer) != Origin::Stack).then_some(pointer)
}

/// Whether `instruction` calls through a pointer or an alias.
pub fn is_indirect_call(instruction: Value) -> bool {
    let is_assembly = |callee: Value| !llvm!(core::LLVMIsAInlineAsm(callee.0)).is_null();
    instruction
        .callee()
        .is_some_and(|callee| !callee.is_function() && !is_assembly(callee))
}

/// Whether `instruction` may read or write memory.
pub fn uses_memory(instruction: Value) -> bool {
    pointer_operand(instruction).is_some() || instruction.callee().is_some()
}

fn accesses(instruction: Value) -> Vec<Access> {
    let single = |pointer, writes| {
        vec![Access {
            pointer,
            bytes: None,
            writes,
        }]
    };
    let range = |index, writes| Access {
        pointer: instruction.operand(index),
        bytes: Some(instruction.operand(2)),
        writes,
    };
    match (instruction.callee(), pointer_operand(instruction)) {
        (Some(callee), _) if is_indirect_call(instruction) => single(callee, false),
        (Some(callee), _) => match callee.name().split('.').collect::<Vec<_>>()[..] {
            ["llvm", "memcpy" | "memmove", ..] => vec![range(0, true), range(1, false)],
            ["llvm", "memset", ..] => vec![range(0, true)],
            _ => Vec::new(),
        },
        (None, Some(pointer)) => single(pointer, written_value(instruction).is_some()),
        (None, None) => Vec::new(),
    }
}

fn pointer_operand(instruction: Value) -> Option<Value> {
    match instruction.opcode()? {
        Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => {
            Some(instruction.operand(0))
        }
        Opcode::LLVMStore => Some(instruction.operand(1)),
        _ => None,
    }
}

fn written_value(instruction: Value) -> Option<Value> {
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
        let opcode = match Value::present(llvm!(core::LLVMIsAConstantExpr(pointer.0))) {
            Some(constant) => Some(llvm!(core::LLVMGetConstOpcode(constant.0))),
            None => pointer.opcode(),
        };
        match opcode {
            Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) => {
                pointer = pointer.operand(0)
            }
            Some(Opcode::LLVMAlloca) => return Origin::Stack,
            None if !llvm!(core::LLVMIsAGlobalValue(pointer.0)).is_null() => {
                return Origin::Variable;
            }
            _ => return Origin::Unknown,
        }
    }
}
