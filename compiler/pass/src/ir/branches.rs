//! The `if` statements that clang writes, and new ones.

use std::collections::HashSet;

use devicertl_llvm::Opcode::{LLVMBr, LLVMICmp};
use devicertl_llvm::{Block, Builder, Value};

use super::queries::users_by;

/// The branches on a comparison of `value`.
pub fn branches_on_result(value: Value) -> Vec<Value> {
    let comparisons = users_by(value, LLVMICmp).into_iter();
    comparisons.flat_map(|it| users_by(it, LLVMBr)).collect()
}

/// The blocks that run only if the condition of `branch` holds. It has no `else`.
pub fn arm(branch: Value) -> HashSet<Block> {
    let successors = branch.block().successors();
    let (mut blocks, mut waiting) = (HashSet::new(), vec![successors[0]]);
    while let Some(block) = waiting.pop() {
        if block != successors[1] && blocks.insert(block) {
            waiting.extend(block.successors());
        }
    }
    blocks
}

/// Writes `if (condition) {}` before `next`, and gives the position between the braces.
pub fn only_if(condition: Value, next: Value) -> Builder {
    let head = next.block();
    Block::split_before(next);
    let then = head.function().append_block("");
    head.terminator().erase();
    Builder::at_end(head).branch(condition, then, next.block());
    Builder::at_end(then).jump(next.block());
    let code = Builder::before(then.terminator());
    code.locate_at(next);
    code
}
