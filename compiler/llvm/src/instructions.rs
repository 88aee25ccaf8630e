//! Writing instructions. Operations on constants fold.

use std::ffi::CStr;

use crate::{
    AtomicOperation, Block, Builder, IntPredicate, Module, Opcode, Ordering, Type, Value, llvm,
};

const UNNAMED: &CStr = c"";

impl Builder {
    /// `instruction` is not the last of its block.
    pub fn after(instruction: Value) -> Self {
        Self::before(instruction.next())
    }

    /// A new local variable of the function that holds `instruction`.
    pub fn variable(instruction: Value, of: Type, name: &CStr) -> Value {
        let entry = instruction.block().function().blocks()[0];
        let variable = Self::before(entry.instructions()[0]).alloca(of);
        variable.set_name(&name.to_string_lossy());
        variable
    }

    /// A new local variable, here.
    pub fn alloca(&self, of: Type) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildAlloca(self.0, of.0, name)))
    }

    /// A call of the same `llvm.memcpy`, `llvm.memmove` or `llvm.memset` as `model`, with addresses that
    /// are as aligned but may be of other address spaces.
    pub fn same_transfer(&self, model: Value, arguments: &[Value]) {
        let alignment = |at| {
            model
                .number_attribute(crate::Place::Parameter(at), "align")
                .unwrap_or(1) as u32
        };
        let [to, from, bytes] = [0, 1, 2].map(|at| arguments[at].0);
        let (to_aligned, from_aligned) = (alignment(0), alignment(1));
        let name = model.callee().map(Value::name).unwrap_or_default();
        if name.starts_with("llvm.memset") {
            llvm!(core::LLVMBuildMemSet(self.0, to, from, bytes, to_aligned));
        } else if name.starts_with("llvm.memmove") {
            llvm!(core::LLVMBuildMemMove(
                self.0,
                to,
                to_aligned,
                from,
                from_aligned,
                bytes
            ));
        } else {
            llvm!(core::LLVMBuildMemCpy(
                self.0,
                to,
                to_aligned,
                from,
                from_aligned,
                bytes
            ));
        }
    }

    /// Stack memory for `count` values.
    pub fn alloca_array(&self, of: Type, count: Value) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildArrayAlloca(
            self.0, of.0, count.0, name
        )))
    }

    /// Casts an address to another address space, if it is not in it.
    pub fn cast(&self, address: Value, to: Type) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildPointerCast(
            self.0, address.0, to.0, name
        )))
    }

    /// Reads memory.
    pub fn load(&self, of: Type, address: Value) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildLoad2(self.0, of.0, address.0, name)))
    }

    /// Writes memory.
    pub fn store(&self, value: Value, address: Value) {
        llvm!(core::LLVMBuildStore(self.0, value.0, address.0));
    }

    /// A `memcpy` that assumes no alignment.
    pub fn copy(&self, to: Value, from: Value, bytes: Value) {
        self.copy_aligned(to, from, bytes, 1);
    }

    /// A `memcpy` between addresses that are both multiples of `alignment`.
    pub fn copy_aligned(&self, to: Value, from: Value, bytes: Value, alignment: u32) {
        llvm!(core::LLVMBuildMemCpy(
            self.0, to.0, alignment, from.0, alignment, bytes.0
        ));
    }

    /// Any of LLVM's casts.
    pub fn convert(&self, cast: Opcode, value: Value, to: Type) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildCast(
            self.0, cast, value.0, to.0, name
        )))
    }

    /// `value`, with arbitrary but fixed bits where it is undefined.
    pub fn freeze(&self, value: Value) -> Value {
        Value(llvm!(core::LLVMBuildFreeze(
            self.0,
            value.0,
            UNNAMED.as_ptr()
        )))
    }

    /// A fence among the threads of `scope`; `""` is the whole system.
    pub fn fence(&self, ordering: Ordering, scope: &str) {
        let (scope, name) = (self.1.sync_scope(scope), UNNAMED.as_ptr());
        llvm!(core::LLVMBuildFenceSyncScope(self.0, ordering, scope, name));
    }

    /// One element of a structure or an array that is a value.
    pub fn field(&self, aggregate: Value, index: u32) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildExtractValue(
            self.0,
            aggregate.0,
            index,
            name
        )))
    }

    /// An operation on two numbers.
    pub fn binary(&self, operation: Opcode, a: Value, b: Value) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildBinOp(
            self.0, operation, a.0, b.0, name
        )))
    }

    /// Compares integers.
    pub fn compare(&self, a: Value, relation: IntPredicate, b: Value) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildICmp(self.0, relation, a.0, b.0, name)))
    }

    /// Chooses without a branch.
    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        Value(llvm!(core::LLVMBuildSelect(
            self.0,
            condition.0,
            then.0,
            otherwise.0,
            UNNAMED.as_ptr()
        )))
    }

    /// The unsigned minimum.
    pub fn lesser(&self, a: Value, b: Value) -> Value {
        self.select(self.compare(a, IntPredicate::LLVMIntULT, b), a, b)
    }

    /// The unsigned minimum with a constant.
    pub fn at_most(&self, value: Value, limit: u64) -> Value {
        self.lesser(value, value.type_of().constant(limit))
    }

    /// Zero-extends or truncates.
    pub fn resize(&self, value: Value, to: Type) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildIntCast2(
            self.0, value.0, to.0, 0, name
        )))
    }

    /// `aggregate` with another element at `index`.
    pub fn with_field(&self, aggregate: Value, index: u32, field: Value) -> Value {
        Value(llvm!(core::LLVMBuildInsertValue(
            self.0,
            aggregate.0,
            field.0,
            index,
            UNNAMED.as_ptr()
        )))
    }

    /// A direct call, in the callee's convention.
    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        let call = self.call_pointer(function.value_type(), function, arguments);
        call.set_convention(function.convention());
        call
    }

    /// A call of any pointer, or of inline assembly, as a function of type `signature`.
    pub fn call_pointer(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        let (start, count) = (arguments.as_ptr().cast_mut().cast(), arguments.len() as u32);
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildCall2(
            self.0,
            signature.0,
            callee.0,
            start,
            count,
            name
        )))
    }

    /// Calls the function of this name, with the types that are given here. It is declared if need be.
    pub fn call_named(
        &self,
        module: &Module,
        name: &str,
        result: Type,
        arguments: &[Value],
    ) -> Value {
        let parameters: Vec<_> = arguments.iter().map(|it| it.type_of()).collect();
        let signature = result.function(&parameters);
        self.call_pointer(signature, module.declare(name, signature), arguments)
    }

    /// What the `getelementptr` `model` gives for another `start`.
    pub fn same_element(&self, model: Value, start: Value) -> Value {
        let indices = &mut model.operands()[1..];
        Value(llvm!(core::LLVMBuildGEP2(
            self.0,
            llvm!(core::LLVMGetGEPSourceElementType(model.0)),
            start.0,
            indices.as_mut_ptr().cast(),
            indices.len() as u32,
            UNNAMED.as_ptr()
        )))
    }

    /// The address of an element of the array at `start`.
    pub fn element(&self, of: Type, start: Value, mut index: Value) -> Value {
        let name = UNNAMED.as_ptr();
        Value(llvm!(core::LLVMBuildGEP2(
            self.0,
            of.0,
            start.0,
            &mut index.0,
            1,
            name
        )))
    }

    /// A relaxed update among the threads of `scope`, which gives the old value.
    pub fn atomic(
        &self,
        operation: AtomicOperation,
        address: Value,
        amount: Value,
        scope: &str,
    ) -> Value {
        Value(llvm!(core::LLVMBuildAtomicRMWSyncScope(
            self.0,
            operation,
            address.0,
            amount.0,
            Ordering::LLVMAtomicOrderingMonotonic,
            amount.context().sync_scope(scope)
        )))
    }

    /// Moves an instruction here from its block.
    pub fn take(&self, instruction: Value) {
        llvm!(core::LLVMInstructionRemoveFromParent(instruction.0));
        self.insert(instruction);
    }

    /// Places an instruction that is in no block.
    pub fn insert(&self, instruction: Value) {
        llvm!(core::LLVMInsertIntoBuilder(self.0, instruction.0));
    }

    /// A phi with no incoming values yet.
    pub fn phi(&self, of: Type) -> Value {
        Value(llvm!(core::LLVMBuildPhi(self.0, of.0, UNNAMED.as_ptr())))
    }

    /// Returns nothing.
    pub fn finish(&self) {
        llvm!(core::LLVMBuildRetVoid(self.0));
    }

    /// Returns `value`, or nothing if its type is `void`.
    pub fn finish_with(&self, value: Value) {
        if value.type_of().is_void() {
            return self.finish();
        }
        llvm!(core::LLVMBuildRet(self.0, value.0));
    }

    /// Ends the block with a jump.
    pub fn jump(&self, to: Block) {
        llvm!(core::LLVMBuildBr(self.0, to.0));
    }

    /// Ends the block with a choice of two.
    pub fn branch(&self, condition: Value, then: Block, otherwise: Block) {
        llvm!(core::LLVMBuildCondBr(
            self.0,
            condition.0,
            then.0,
            otherwise.0
        ));
    }

    /// Jumps to the block of that `index`.
    pub fn switch(&self, index: Value, blocks: &[Block]) {
        let Some((first, others)) = blocks.split_first() else {
            llvm!(core::LLVMBuildUnreachable(self.0));
            return;
        };
        let switch = llvm!(core::LLVMBuildSwitch(
            self.0,
            index.0,
            first.0,
            others.len() as u32
        ));
        for (number, block) in (1..).zip(others) {
            llvm!(core::LLVMAddCase(
                switch,
                index.type_of().constant(number).0,
                block.0
            ));
        }
    }
}
