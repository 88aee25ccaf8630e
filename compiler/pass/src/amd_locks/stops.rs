//! Keeps a lane that stops the kernel during its turn from hanging it instead.
//!
//! A call that never returns, such as a failed assertion's, leaves every loop around it, and a
//! wavefront runs a loop's exits only after its last iteration. The next lane would wait for ever
//! for the lock of the one that left. So such a call is made to look as if it came back.

use std::collections::HashMap;

use devicertl_llvm::{Block, Builder, Module, Opcode, Value};

use super::instructions::is;
use super::rewrite::copy_of;
use crate::ir::queries::is_amd;
use crate::ir::remark::edit_each;

/// Needs code that no pass will simplify again. It serves clang's own turns at `critical` too.
pub fn stop_in_place(module: &Module) -> bool {
    let meeting = module.function("llvm.amdgcn.wave.barrier");
    let Some(meeting) = meeting.filter(|_| is_amd(module)) else {
        return false;
    };
    let meetings: Vec<_> = meeting.calls().into_iter().map(Value::block).collect();
    let mut functions = module.functions();
    functions.retain(|&it| meetings.iter().any(|block| block.function() == it));
    edit_each(
        functions,
        "let a lane that stops the kernel end its turn",
        |function| {
            function
                .blocks()
                .into_iter()
                .filter(|&block| rejoin(block))
                .map(drop)
                .last()
        },
    )
}

/// If one arm of the branch that ends `block` stops the kernel, leads it on to the other arm.
fn rejoin(block: Block) -> bool {
    let successors = block.successors();
    let Some(&onward) = successors.iter().find(|&&next| !stops(next)) else {
        return false;
    };
    let mut edited = false;
    for (index, &end) in successors.iter().enumerate() {
        if !stops(end) || !is(block.terminator(), Opcode::LLVMBr) {
            continue;
        }
        // Other branches may share it, and each needs its own way on.
        let entering = phis(end).map(|phi| (phi, incoming(phi, block)));
        let copy = copy_of(end, entering.collect::<HashMap<_, _>>());
        copy.terminator().erase();
        Builder::at_end(copy).jump(onward);
        for phi in phis(onward) {
            phi.add_incoming(incoming(phi, block), copy);
        }
        for phi in phis(end) {
            forget_incoming(phi, block);
        }
        block.set_successor(index, copy);
        edited = true;
    }
    edited
}

fn stops(block: Block) -> bool {
    let mut instructions = block.instructions().into_iter();
    is(block.terminator(), Opcode::LLVMUnreachable) && instructions.any(|i| i.callee().is_some())
}

fn phis(block: Block) -> impl Iterator<Item = Value> {
    let instructions = block.instructions().into_iter();
    instructions.take_while(|&instruction| is(instruction, Opcode::LLVMPHI))
}

fn sources(phi: Value) -> impl Iterator<Item = (Value, Block)> {
    let block = move |index| phi.incoming_block(index);
    phi.operands().into_iter().zip((0..).map(block))
}

fn incoming(phi: Value, from: Block) -> Value {
    let source = sources(phi).find(|&(_, block)| block == from);
    source.map_or_else(|| phi.type_of().undef(), |(value, _)| value)
}

/// LLVM's C API can only add to a phi, so this builds a new one.
fn forget_incoming(phi: Value, from: Block) {
    let rest: Vec<_> = sources(phi).filter(|&(_, block)| block != from).collect();
    let replacement = match rest.is_empty() {
        true => phi.type_of().undef(),
        false => Builder::before(phi).phi(phi.type_of()),
    };
    for (value, block) in rest {
        replacement.add_incoming(value, block);
    }
    phi.replace_uses_with(replacement);
    phi.erase();
}
