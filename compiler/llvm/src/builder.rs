//! Blocks, and positions in them.

use llvm_sys::prelude::*;

use crate::{Block, Context, Value, llvm, walk};

impl Block {
    /// Its instructions, in order.
    pub fn instructions(self) -> Vec<Value> {
        let first = llvm!(core::LLVMGetFirstInstruction(self.0));
        Value::all(walk(first, |at| llvm!(core::LLVMGetNextInstruction(at))))
    }

    /// The function that holds it.
    pub fn function(self) -> Value {
        Value(llvm!(core::LLVMGetBasicBlockParent(self.0)))
    }

    /// The blocks that it can branch to.
    pub fn successors(self) -> Vec<Block> {
        let last = llvm!(core::LLVMGetBasicBlockTerminator(self.0));
        (0..llvm!(core::LLVMGetNumSuccessors(last)))
            .map(|index| Block(llvm!(core::LLVMGetSuccessor(last, index))))
            .collect()
    }
}

/// A position at which new instructions are written.
#[derive(Debug)]
pub struct Builder(pub(crate) LLVMBuilderRef, pub(crate) Context);

impl Drop for Builder {
    fn drop(&mut self) {
        llvm!(core::LLVMDisposeBuilder(self.0));
    }
}

impl Builder {
    fn new(context: Context) -> Self {
        Self(llvm!(core::LLVMCreateBuilderInContext(context.0)), context)
    }

    /// Writes before `instruction`, with its source location.
    pub fn before(instruction: Value) -> Self {
        let builder = Self::new(instruction.context());
        llvm!(core::LLVMPositionBuilderBefore(builder.0, instruction.0));
        builder
    }

    /// Writes at the end of `block`.
    pub fn at_end(block: Block) -> Self {
        let builder = Self::new(block.function().context());
        llvm!(core::LLVMPositionBuilderAtEnd(builder.0, block.0));
        builder
    }

    /// Writes at the very start of `block`, where a phi must stand: before debug records too.
    pub fn at_start(block: Block) -> Self {
        let builder = Self::at_end(block);
        let first = llvm!(core::LLVMGetFirstInstruction(block.0));
        llvm!(core::LLVMPositionBuilderBeforeInstrAndDbgRecords(
            builder.0, first
        ));
        builder
    }
}
