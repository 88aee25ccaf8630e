//! The properties that only one kind of instruction or constant has.

use llvm_sys::LLVMTailCallKind::LLVMTailCallKindTail;

use crate::{Block, IntPredicate, Opcode, Type, Value, copy_text, llvm};

/// What kind of value this is.
impl Value {
    /// Whether this is a global variable.
    pub fn is_global_variable(self) -> bool {
        !llvm!(core::LLVMIsAGlobalVariable(self.0)).is_null()
    }

    /// Whether this is another name for a function or a global variable, which is its operand.
    pub fn is_alias(self) -> bool {
        !llvm!(core::LLVMIsAGlobalAlias(self.0)).is_null()
    }

    /// Whether this is a global variable that is never written.
    pub fn is_read_only(self) -> bool {
        self.is_global_variable() && llvm!(core::LLVMIsGlobalConstant(self.0)) != 0
    }

    /// Whether this is an operation on constants, such as a cast of a global's address.
    pub fn is_constant_expression(self) -> bool {
        !llvm!(core::LLVMIsAConstantExpr(self.0)).is_null()
    }

    /// Whether this is a constant of any kind, the addresses of functions and variables included.
    pub fn is_constant_value(self) -> bool {
        !llvm!(core::LLVMIsAConstant(self.0)).is_null()
    }

    /// Whether this is the constant `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        llvm!(core::LLVMIsUndef(self.0)) != 0
    }

    /// Whether this is the constant `poison`.
    pub fn is_poison(self) -> bool {
        llvm!(core::LLVMIsPoison(self.0)) != 0
    }

    /// The opcode, if this is an instruction or a constant expression.
    pub fn operation(self) -> Option<Opcode> {
        match self.is_constant_expression() {
            true => Some(llvm!(core::LLVMGetConstOpcode(self.0))),
            false => self.opcode(),
        }
    }

    /// The text, if this is inline assembly.
    pub fn assembly_text(self) -> Option<String> {
        Self::present(llvm!(core::LLVMIsAInlineAsm(self.0)))?;
        let mut length = 0;
        let start = llvm!(core::LLVMGetInlineAsmAsmString(self.0, &mut length));
        Some(copy_text(start, length))
    }
}

/// Constants.
impl Value {
    /// One element of a constant structure or array, if it has that many.
    pub fn element(self, index: u32) -> Option<Value> {
        Self::present(llvm!(core::LLVMGetAggregateElement(self.0, index)))
    }

    /// A constant structure with one field replaced.
    pub fn with_field(self, index: u32, field: Value) -> Value {
        let mut fields: Vec<_> = (0..).map_while(|index| self.element(index)).collect();
        fields[index as usize] = field;
        let (start, count) = (fields.as_mut_ptr().cast(), fields.len() as u32);
        Value(llvm!(core::LLVMConstNamedStruct(
            self.type_of().0,
            start,
            count
        )))
    }

    /// The contents of a constant array of bytes, unless they are all zero.
    pub fn bytes(self) -> Option<&'static [u8]> {
        Self::present(llvm!(core::LLVMIsAConstantDataArray(self.0)))?;
        let mut length = 0;
        let start = llvm!(core::LLVMGetAsString(self.0, &mut length));
        // SAFETY: the context owns `length` bytes from `start`, and outlives every handle.
        Some(unsafe { std::slice::from_raw_parts(start.cast(), length) })
    }

    /// The constant address that lies `bytes` after this one.
    pub fn offset(self, bytes: u64) -> Value {
        let (byte, mut offset) = (
            self.context().int(8),
            self.context().int(64).constant(bytes),
        );
        Value(llvm!(core::LLVMConstGEP2(byte.0, self.0, &mut offset.0, 1)))
    }
}

/// Calls.
impl Value {
    /// A call's arguments.
    pub fn arguments(self) -> Vec<Value> {
        let count = llvm!(core::LLVMGetNumArgOperands(self.0));
        (0..count).map(|index| self.operand(index)).collect()
    }

    /// The type of function that a call expects.
    pub fn called_type(self) -> Type {
        Type(llvm!(core::LLVMGetCalledFunctionType(self.0)))
    }

    /// The number of a function's calling convention, as in [`crate::Convention`].
    pub fn convention(self) -> u32 {
        llvm!(core::LLVMGetFunctionCallConv(self.0))
    }

    /// Sets the calling convention of a function or a call.
    pub fn set_convention(self, convention: u32) {
        match self.is_function() {
            true => llvm!(core::LLVMSetFunctionCallConv(self.0, convention)),
            false => llvm!(core::LLVMSetInstructionCallConv(self.0, convention)),
        }
    }

    /// Whether this is a call that is marked `tail`, and so promises not to use its caller's stack.
    pub fn is_tail_call(self) -> bool {
        self.callee().is_some() && llvm!(core::LLVMGetTailCallKind(self.0)) == LLVMTailCallKindTail
    }

    /// Withdraws that promise.
    pub fn unmark_tail_call(self) {
        llvm!(core::LLVMSetTailCall(self.0, 0));
    }
}

/// Other instructions.
impl Value {
    /// The type of each element that an `alloca` makes room for.
    pub fn allocated_type(self) -> Type {
        Type(llvm!(core::LLVMGetAllocatedType(self.0)))
    }

    /// The type whose elements a `getelementptr` counts.
    pub fn indexed_type(self) -> Type {
        Type(llvm!(core::LLVMGetGEPSourceElementType(self.0)))
    }

    /// The relation that an `icmp` tests.
    pub fn predicate(self) -> IntPredicate {
        llvm!(core::LLVMGetICmpPredicate(self.0))
    }

    /// The predecessor from which a phi takes its operand of that `index`.
    pub fn incoming_block(self, index: u32) -> Block {
        Block(llvm!(core::LLVMGetIncomingBlock(self.0, index)))
    }

    /// A copy of an instruction, in no block yet.
    pub fn duplicate(self) -> Value {
        Value(llvm!(core::LLVMInstructionClone(self.0)))
    }

    /// Whether an instruction is an atomic access or a fence.
    pub fn is_atomic(self) -> bool {
        llvm!(core::LLVMIsAtomic(self.0)) != 0
    }

    /// Whether an atomic access or a fence has that scope; `""` is the whole system.
    pub fn has_scope(self, scope: &str) -> bool {
        llvm!(core::LLVMGetAtomicSyncScopeID(self.0)) == self.context().sync_scope(scope)
    }

    /// Sets that scope.
    pub fn set_scope(self, scope: &str) {
        let scope = self.context().sync_scope(scope);
        llvm!(core::LLVMSetAtomicSyncScopeID(self.0, scope));
    }

    /// Whether an access is volatile.
    pub fn is_volatile(self) -> bool {
        llvm!(core::LLVMGetVolatile(self.0)) != 0
    }

    /// Makes an access volatile.
    pub fn make_volatile(self) {
        llvm!(core::LLVMSetVolatile(self.0, 1));
    }
}
