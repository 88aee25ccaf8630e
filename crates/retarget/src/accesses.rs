//! Which memory an instruction uses, and what the simulator is told of that.

use devicertl_llvm::{IntPredicate, Module, Opcode, Value, llvm};
use devicertl_virtual_abi::Op;

use crate::helpers::{Helpers, Site, note_change};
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

/// Checks the addresses that `instruction` uses, lets other lanes run before an atomic or volatile
/// access, and notes any change to memory: a deadlock is a loop without one.
pub fn watch(module: &Module, helpers: &Helpers, site: Site, instruction: Value) {
    let writer = Writer::before(instruction);
    let polled = polled(instruction);
    // A failed attempt to take a lock writes, but changes nothing.
    let compared = polled.and(written_value(instruction)).map(Value::type_of);
    let compared = compared.filter(|&of| ir::fits_a_word(of));

    for Access {
        pointer,
        bytes,
        writes,
    } in accesses(instruction)
    {
        let changes = writes && compared.is_none();
        let (address, size) = (
            || writer.widen(pointer),
            || bytes.map_or(writer.word.constant(1), |bytes| writer.widen(bytes)),
        );
        match origin(pointer) {
            Origin::Unknown if changes => helpers.check_write(&writer, site, address(), size()),
            Origin::Unknown => helpers.check_read(&writer, site, address(), size()),
            Origin::Variable if changes => {
                note_change(&writer, site.registers, writer.word.constant(1));
            }
            _ => {}
        }
    }
    let Some(pointer) = polled else { return };
    helpers.simulate(&writer, site, Op::Poll, &[writer.widen(pointer)]);
    if let Some(of) = compared {
        let read = || {
            let bits = writer.load(
                module.context().int(module.size_of(of) as u32 * 8),
                pointer,
                0,
            );
            llvm!(core::LLVMSetVolatile(bits.0, 1));
            bits
        };
        let before = read();
        let next = Value(llvm!(core::LLVMGetNextInstruction(instruction.0)));
        let after = read();
        let writer = Writer::before(next);
        writer.take(after);
        note_change(
            &writer,
            site.registers,
            writer.compare(IntPredicate::LLVMIntNE, before, after),
        );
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
