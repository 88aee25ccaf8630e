//! Editing a function's control flow.

use std::ptr::null_mut;

use crate::{Attribute, Block, Builder, Place, Value, c_string, llvm};

impl Block {
    /// Its last instruction.
    pub fn terminator(self) -> Value {
        Value(llvm!(core::LLVMGetBasicBlockTerminator(self.0)))
    }

    /// Replaces one of [`Self::successors`]. No phi is updated.
    pub fn set_successor(self, index: usize, next: Block) {
        let last = self.terminator();
        llvm!(core::LLVMSetSuccessor(last.0, index as u32, next.0));
    }

    /// Moves `first` and all after it to a new block, which the old one jumps to.
    pub fn split_before(first: Value) {
        let old = first.block();
        let new = old.function().append_block("");
        llvm!(core::LLVMMoveBasicBlockAfter(new.0, old.0));
        let builder = Builder::at_end(new);
        for instruction in old.instructions().into_iter().skip_while(|&i| i != first) {
            llvm!(core::LLVMInstructionRemoveFromParent(instruction.0));
            llvm!(core::LLVMInsertIntoBuilder(builder.0, instruction.0));
        }
        let builder = Builder::at_end(old);
        llvm!(core::LLVMBuildBr(builder.0, new.0));
        for next in new.successors() {
            next.rename_predecessor(old, new);
        }
    }

    /// The C API cannot change a phi's blocks, so each is written again.
    fn rename_predecessor(self, old: Block, new: Block) {
        let is_phi = |it: &Value| it.opcode() == Some(crate::Opcode::LLVMPHI);
        for phi in self.instructions().into_iter().take_while(is_phi) {
            let renamed = Builder::before(phi).phi(phi.type_of());
            for (index, value) in (0..).zip(phi.operands()) {
                let from = phi.incoming_block(index);
                renamed.add_incoming(value, if from == old { new } else { from });
            }
            phi.replace_uses_with(renamed);
            phi.erase();
        }
    }
}

impl Value {
    /// The instruction after this one, which is not the last of its block.
    pub fn next(self) -> Value {
        Value(llvm!(core::LLVMGetNextInstruction(self.0)))
    }

    /// The instruction before this one, which is not the first of its block.
    pub fn previous(self) -> Value {
        Value(llvm!(core::LLVMGetPreviousInstruction(self.0)))
    }

    /// A function's `ret` instructions.
    pub fn returns(self) -> Vec<Value> {
        let ends = self.blocks().into_iter().map(Block::terminator);
        ends.filter(|it| it.opcode() == Some(crate::Opcode::LLVMRet))
            .collect()
    }

    /// Gives a phi its `value` for one more predecessor.
    pub fn add_incoming(self, mut value: Value, mut from: Block) {
        llvm!(core::LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1));
    }

    /// A new, empty block at the end of a function.
    pub fn append_block(self, name: &str) -> Block {
        Block(llvm!(core::LLVMAppendBasicBlockInContext(
            self.context().0,
            self.0,
            c_string(name).as_ptr()
        )))
    }

    /// Runs function passes, written as for `opt -passes=`, on a function, even if it is `optnone`.
    ///
    /// # Panics
    /// If LLVM knows no such passes.
    pub fn run_passes(self, passes: &str) {
        let is_exempt = self.has_attribute(Place::Function, "optnone");
        self.remove_attribute(Place::Function, "optnone");
        let options = llvm!(transforms::pass_builder::LLVMCreatePassBuilderOptions());
        let error = llvm!(transforms::pass_builder::LLVMRunPassesOnFunction(
            self.0,
            c_string(passes).as_ptr(),
            null_mut(),
            options
        ));
        llvm!(transforms::pass_builder::LLVMDisposePassBuilderOptions(
            options
        ));
        assert!(error.is_null(), "LLVM cannot run the passes `{passes}`");
        if is_exempt {
            self.add_attribute(Place::Function, Attribute::Flag("optnone"));
        }
    }
}
