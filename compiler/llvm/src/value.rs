//! Values: constants, globals, functions and instructions.

use std::ffi::CStr;
use std::sync::OnceLock;

use llvm_sys::prelude::*;

use crate::library::raw_enumerator;
use crate::{
    Block, Context, Linkage, Opcode, Type, Value, Visibility, c_string, copy_text, llvm,
    take_message, walk,
};

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&take_message(llvm!(core::LLVMPrintValueToString(self.0))))
    }
}

/// Any value.
impl Value {
    /// `None` for the null with which LLVM says "no such value".
    pub(crate) fn present(value: LLVMValueRef) -> Option<Self> {
        (!value.is_null()).then_some(Self(value))
    }

    pub(crate) fn all(values: Vec<LLVMValueRef>) -> Vec<Self> {
        values.into_iter().map(Self).collect()
    }

    /// LLVM's own pointer, for C++ code that does what the C API cannot.
    pub fn as_raw(self) -> LLVMValueRef {
        self.0
    }

    /// The name, empty if it has none.
    pub fn name(self) -> String {
        let mut length = 0;
        let start = llvm!(core::LLVMGetValueName2(self.0, &mut length));
        copy_text(start, length)
    }

    /// Renames it.
    pub fn set_name(self, name: &str) {
        llvm!(core::LLVMSetValueName2(
            self.0,
            name.as_ptr().cast(),
            name.len()
        ));
    }

    /// Its type; for a global, that of its address.
    pub fn type_of(self) -> Type {
        Type(llvm!(core::LLVMTypeOf(self.0)))
    }

    /// Its context.
    pub fn context(self) -> Context {
        self.type_of().context()
    }

    /// The values that have it as an operand, once for each use.
    pub fn users(self) -> Vec<Value> {
        let first = llvm!(core::LLVMGetFirstUse(self.0));
        walk(first, |at| llvm!(core::LLVMGetNextUse(at)))
            .into_iter()
            .map(|at| Value(llvm!(core::LLVMGetUser(at))))
            .collect()
    }

    /// Makes every use name `other`, which has the same type.
    pub fn replace_uses_with(self, other: Value) {
        llvm!(core::LLVMReplaceAllUsesWith(self.0, other.0));
    }

    /// The number, sign-extended, if this is an integer constant.
    pub fn as_int(self) -> Option<i64> {
        Self::present(llvm!(core::LLVMIsAConstantInt(self.0)))
            .map(|int| llvm!(core::LLVMConstIntGetSExtValue(int.0)))
    }

    /// Whether this is a function.
    pub fn is_function(self) -> bool {
        !llvm!(core::LLVMIsAFunction(self.0)).is_null()
    }

    /// The opcode, if this is an instruction. Both of LLVM 23's branches are [`Opcode::LLVMBr`], and
    /// its `ptrtoaddr` counts as [`Opcode::LLVMPtrToInt`].
    pub fn opcode(self) -> Option<Opcode> {
        const ADDRESS_OF_POINTER: u32 = Opcode::LLVMPtrToAddr as u32;
        const UNCONDITIONAL_BRANCH: u32 = 70;
        const CONDITIONAL_BRANCH: u32 = 71;
        static ADDRESS: OnceLock<usize> = OnceLock::new();
        // SAFETY: the function takes any value, and `llvm-sys` has all other opcodes of each release.
        unsafe {
            match raw_enumerator(&ADDRESS, "LLVMGetInstructionOpcode", self.0) {
                0 => None,
                ADDRESS_OF_POINTER => Some(Opcode::LLVMPtrToInt),
                UNCONDITIONAL_BRANCH | CONDITIONAL_BRANCH => Some(Opcode::LLVMBr),
                known => Some(std::mem::transmute::<u32, Opcode>(known)),
            }
        }
    }

    /// What it calls, if this is a call.
    pub fn callee(self) -> Option<Value> {
        (self.opcode() == Some(Opcode::LLVMCall))
            .then(|| Value(llvm!(core::LLVMGetCalledValue(self.0))))
    }

    /// Deletes an instruction, a function or a global variable that nothing uses.
    pub fn erase(self) {
        if self.opcode().is_some() {
            llvm!(core::LLVMInstructionEraseFromParent(self.0));
        } else if self.is_function() {
            llvm!(core::LLVMDeleteFunction(self.0));
        } else {
            llvm!(core::LLVMDeleteGlobal(self.0));
        }
    }
}

/// Instructions and constants.
impl Value {
    /// The operands; a call's are its arguments, then its callee.
    pub fn operands(self) -> Vec<Value> {
        (0..llvm!(core::LLVMGetNumOperands(self.0)) as u32)
            .map(|index| self.operand(index))
            .collect()
    }

    /// One operand.
    pub fn operand(self, index: u32) -> Value {
        let count = llvm!(core::LLVMGetNumOperands(self.0));
        assert!(
            i64::from(index) < count.into(),
            "there is no operand {index}"
        );
        Value(llvm!(core::LLVMGetOperand(self.0, index)))
    }

    /// Replaces one operand of an instruction.
    pub fn set_operand(self, index: u32, value: Value) {
        llvm!(core::LLVMSetOperand(self.0, index, value.0));
    }

    /// The block that holds an instruction.
    pub fn block(self) -> Block {
        Block(llvm!(core::LLVMGetInstructionParent(self.0)))
    }

    /// A constant pointer, cast to the address space of `pointer`.
    pub fn cast_to(self, pointer: Type) -> Value {
        Value(llvm!(core::LLVMConstPointerCast(self.0, pointer.0)))
    }
}

/// Functions and global variables.
impl Value {
    /// Whether the module only declares it.
    pub fn is_declaration(self) -> bool {
        llvm!(core::LLVMIsDeclaration(self.0)) != 0
    }

    /// A function's signature, or the type of a variable's contents.
    pub fn value_type(self) -> Type {
        Type(llvm!(core::LLVMGlobalGetValueType(self.0)))
    }

    /// Its linkage.
    pub fn linkage(self) -> Linkage {
        llvm!(core::LLVMGetLinkage(self.0))
    }

    /// Sets its linkage and visibility.
    pub fn set_linkage(self, linkage: Linkage, visibility: Visibility) {
        llvm!(core::LLVMSetLinkage(self.0, linkage));
        llvm!(core::LLVMSetVisibility(self.0, visibility));
    }

    /// Whether only this module can name it.
    pub fn is_private(self) -> bool {
        matches!(
            self.linkage(),
            Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage
        )
    }

    /// Lets only this module name it.
    pub fn make_private(self) {
        self.set_linkage(
            Linkage::LLVMInternalLinkage,
            Visibility::LLVMDefaultVisibility,
        );
    }

    /// Lets whoever loads the image find it by its name.
    pub fn export(self) {
        self.set_linkage(
            Linkage::LLVMExternalLinkage,
            Visibility::LLVMProtectedVisibility,
        );
    }

    /// Gives each of the host's threads its own copy of a variable.
    pub fn make_thread_local(self) {
        llvm!(core::LLVMSetThreadLocal(self.0, 1));
    }

    /// Its section, empty if it has none.
    pub fn section(self) -> String {
        let section = llvm!(core::LLVMGetSection(self.0));
        if section.is_null() {
            return String::new();
        }
        // SAFETY: the context owns this C string.
        unsafe { CStr::from_ptr(section) }.to_string_lossy().into()
    }

    /// Moves it to a section; `""` is the default one.
    pub fn set_section(self, section: &str) {
        llvm!(core::LLVMSetSection(self.0, c_string(section).as_ptr()));
    }

    /// The alignment of a global, an alloca, a load or a store.
    pub fn alignment(self) -> u32 {
        llvm!(core::LLVMGetAlignment(self.0))
    }

    /// Sets that alignment.
    pub fn set_alignment(self, bytes: u32) {
        llvm!(core::LLVMSetAlignment(self.0, bytes));
    }

    /// A variable's initial value.
    pub fn initializer(self) -> Option<Value> {
        Self::present(llvm!(core::LLVMGetInitializer(self.0)))
    }

    /// Sets a variable's initial value.
    pub fn set_initializer(self, value: Value) {
        llvm!(core::LLVMSetInitializer(self.0, value.0));
    }

    /// Turns a variable's definition into a declaration.
    pub fn remove_initializer(self) {
        llvm!(core::LLVMSetInitializer(self.0, std::ptr::null_mut()));
        llvm!(core::LLVMSetLinkage(self.0, Linkage::LLVMExternalLinkage));
    }

    /// Takes it out of any group of symbols that the linker keeps or drops as one.
    pub fn leave_comdat(self) {
        llvm!(comdat::LLVMSetComdat(self.0, std::ptr::null_mut()));
    }

    /// Whether a variable is never written.
    pub fn is_constant(self) -> bool {
        llvm!(core::LLVMIsGlobalConstant(self.0)) != 0
    }

    /// Says whether a variable is never written.
    pub fn set_constant(self, constant: bool) {
        llvm!(core::LLVMSetGlobalConstant(self.0, constant.into()));
    }

    /// A function's parameters.
    pub fn parameters(self) -> Vec<Value> {
        (0..llvm!(core::LLVMCountParams(self.0)))
            .map(|index| Value(llvm!(core::LLVMGetParam(self.0, index))))
            .collect()
    }

    /// A function's blocks, the entry first.
    pub fn blocks(self) -> Vec<Block> {
        let first = llvm!(core::LLVMGetFirstBasicBlock(self.0));
        let blocks = walk(first, |at| llvm!(core::LLVMGetNextBasicBlock(at)));
        blocks.into_iter().map(Block).collect()
    }

    /// A function's instructions.
    pub fn instructions(self) -> Vec<Value> {
        let blocks = self.blocks().into_iter();
        blocks.flat_map(Block::instructions).collect()
    }

    /// The direct calls of a function.
    pub fn calls(self) -> Vec<Value> {
        let mut calls = self.users();
        calls.retain(|user| user.callee() == Some(self));
        calls.dedup();
        calls
    }
}
