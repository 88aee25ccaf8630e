//! Lets a lane use the initialised words of its own stack without a call of the simulator.
//!
//! Unoptimised code keeps its variables there, so these are half of all accesses.

use std::mem::offset_of;

use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntUGE, LLVMIntULT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMMul, LLVMOr, LLVMSub, LLVMUDiv};
use devicertl_llvm::{Block, Builder, Value};
use devicertl_virtual_abi::check::{SETTLED, WORD_BYTES};
use devicertl_virtual_abi::{Op, Registers};

/// The operations that may need no call.
pub const OPS: [Op; 3] = [Op::Load, Op::Store, Op::Overwrite];

/// Gives the empty `helper` a start that answers 0 if `op` on `words` is such a use. Returns the block
/// in which it goes on otherwise.
pub fn skip(helper: Value, registers: Value, op: Op, words: &[Value]) -> Block {
    let [entry, on_stack, watched, done, rest] = [(); 5].map(|()| helper.append_block(""));
    let code = Builder::at_end(entry);
    let number = |value: usize| code.word().constant(value as u64);
    let (zero, word_bytes) = (number(0), number(WORD_BYTES));
    let (address, bytes, taint) = match op {
        Op::Overwrite => (words[0], words[1], zero),
        Op::Load => (words[1], words[2], zero),
        _ => (words[1], words[2], words[3]),
    };
    let field = |offset| code.load_at(code.word(), registers, offset);
    let length = field(offset_of!(Registers, stack.length));
    let top = code.binary(LLVMAdd, field(offset_of!(Registers, stack.start)), length);
    let depth = code.binary(LLVMSub, top, address);
    let index = |less| code.binary(LLVMUDiv, code.binary(LLVMSub, depth, less), word_bytes);
    let (first, last) = (index(bytes), index(number(1)));
    let is_simple = [
        code.compare(code.binary(LLVMSub, depth, number(1)), LLVMIntULT, length),
        code.compare(code.binary(LLVMSub, last, first), LLVMIntULT, number(2)),
        code.compare(taint, LLVMIntEQ, zero),
    ];
    let is_simple = is_simple
        .into_iter()
        .reduce(|a, b| code.binary(LLVMAnd, a, b));
    code.branch(is_simple.expect("there are three"), on_stack, rest);

    let (code, state) = (Builder::at_end(on_stack), helper.context().int(32));
    let known = code.load_at(
        code.word(),
        registers,
        offset_of!(Registers, stack_states.length),
    );
    let offset = code.binary(LLVMMul, last, number(size_of::<u32>()));
    code.branch(code.compare(offset, LLVMIntUGE, known), done, watched);

    let code = Builder::at_end(watched);
    let states = code.load_at(
        code.pointer(),
        registers,
        offset_of!(Registers, stack_states.start),
    );
    let [first, last] = [first, last].map(|index| {
        let found = code.load(state, code.element(state, states, index));
        let [a, b] = SETTLED.map(|it| code.compare(found, LLVMIntEQ, state.constant(it.into())));
        code.binary(LLVMOr, a, b)
    });
    code.branch(code.binary(LLVMAnd, first, last), done, rest);
    Builder::at_end(done).finish_with(zero);
    rest
}
