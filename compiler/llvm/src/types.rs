//! Types, and the constants made from them.

use std::sync::OnceLock;

use crate::library::raw_enumerator;
use crate::{Context, Type, TypeKind, Value, llvm, take_message};

impl std::fmt::Display for Type {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&take_message(llvm!(core::LLVMPrintTypeToString(self.0))))
    }
}

impl Context {
    /// `void`.
    pub fn void(self) -> Type {
        Type(llvm!(core::LLVMVoidTypeInContext(self.0)))
    }

    /// An integer of this many bits.
    pub fn int(self, bits: u32) -> Type {
        Type(llvm!(core::LLVMIntTypeInContext(self.0, bits)))
    }

    /// `double`.
    pub fn double(self) -> Type {
        Type(llvm!(core::LLVMDoubleTypeInContext(self.0)))
    }

    /// A pointer into an address space.
    pub fn pointer(self, address_space: u32) -> Type {
        Type(llvm!(core::LLVMPointerTypeInContext(self.0, address_space)))
    }

    /// A constant array of the bytes of `text`, and a NUL.
    pub fn c_text(self, text: &str) -> Value {
        let (start, length) = (text.as_ptr().cast(), text.len());
        Value(llvm!(core::LLVMConstStringInContext2(
            self.0, start, length, 0
        )))
    }

    /// A literal structure.
    pub fn structure(self, fields: &[Type]) -> Type {
        Type(llvm!(core::LLVMStructTypeInContext(
            self.0,
            fields.as_ptr().cast_mut().cast(),
            fields.len() as u32,
            0
        )))
    }
}

impl Type {
    /// Which family of types this is in.
    pub fn kind(self) -> TypeKind {
        // LLVM 23's byte types have an integer's size, and keep their width in the same place.
        const BYTES: u32 = 21;
        static ADDRESS: OnceLock<usize> = OnceLock::new();
        // SAFETY: the function takes any type, and `llvm-sys` has all other kinds of each release.
        unsafe {
            match raw_enumerator(&ADDRESS, "LLVMGetTypeKind", self.0) {
                BYTES => TypeKind::LLVMIntegerTypeKind,
                known => std::mem::transmute::<u32, TypeKind>(known),
            }
        }
    }

    /// The type's context.
    pub fn context(self) -> Context {
        Context(llvm!(core::LLVMGetTypeContext(self.0)))
    }

    /// The address space, if this is a pointer.
    pub fn address_space(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMPointerTypeKind)
            .then(|| llvm!(core::LLVMGetPointerAddressSpace(self.0)))
    }

    /// Whether this is `void`.
    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    /// The width, if this is an integer.
    pub fn int_bits(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMIntegerTypeKind)
            .then(|| llvm!(core::LLVMGetIntTypeWidth(self.0)))
    }

    /// The type of a field, if this is a structure that has it.
    pub fn field(self, index: u32) -> Option<Type> {
        let is_structure = self.kind() == TypeKind::LLVMStructTypeKind;
        (is_structure && index < llvm!(core::LLVMCountStructElementTypes(self.0)))
            .then(|| Type(llvm!(core::LLVMStructGetTypeAtIndex(self.0, index))))
    }

    /// What a function of this type returns.
    pub fn result(self) -> Type {
        Type(llvm!(core::LLVMGetReturnType(self.0)))
    }

    /// Inline assembly with side effects, to be called as a function of this type.
    pub fn assembly(self, text: &str, constraints: &str) -> Value {
        let dialect = llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        Value(llvm!(core::LLVMGetInlineAsm(
            self.0,
            text.as_ptr().cast(),
            text.len(),
            constraints.as_ptr().cast(),
            constraints.len(),
            1,
            0,
            dialect,
            0
        )))
    }

    /// An array of this type.
    pub fn array(self, length: u64) -> Type {
        Type(llvm!(core::LLVMArrayType2(self.0, length)))
    }

    /// A function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        Type(llvm!(core::LLVMFunctionType(
            self.0,
            parameters.as_ptr().cast_mut().cast(),
            parameters.len() as u32,
            0
        )))
    }

    /// An integer constant of this type.
    pub fn constant(self, value: u64) -> Value {
        Value(llvm!(core::LLVMConstInt(self.0, value, 0)))
    }

    /// The all-zero constant.
    pub fn zero(self) -> Value {
        Value(llvm!(core::LLVMConstNull(self.0)))
    }

    /// The constant with unspecified bits.
    pub fn undef(self) -> Value {
        Value(llvm!(core::LLVMGetUndef(self.0)))
    }

    /// A constant array of values of this type.
    pub fn constant_array(self, elements: &[Value]) -> Value {
        Value(llvm!(core::LLVMConstArray2(
            self.0,
            elements.as_ptr().cast_mut().cast(),
            elements.len() as u64
        )))
    }
}
