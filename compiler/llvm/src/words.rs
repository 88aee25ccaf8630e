//! Scalars as 64-bit words, and memory as bytes at offsets.

use crate::{Builder, Opcode, Type, TypeKind, Value};

impl Type {
    /// Whether [`Builder::as_word`] takes values of this type.
    pub fn fits_a_word(self) -> bool {
        self.as_integer().is_some() || self.address_space().is_some()
    }

    /// The integer type with the bits of a number that fits a word.
    fn as_integer(self) -> Option<Type> {
        let bits = match self.kind() {
            TypeKind::LLVMHalfTypeKind | TypeKind::LLVMBFloatTypeKind => 16,
            TypeKind::LLVMFloatTypeKind => 32,
            TypeKind::LLVMDoubleTypeKind => 64,
            _ => self.int_bits()?,
        };
        (bits <= 64).then(|| self.context().int(bits))
    }
}

impl Builder {
    /// `i64`.
    pub fn word(&self) -> Type {
        self.1.int(64)
    }

    /// The type of a generic pointer.
    pub fn pointer(&self) -> Type {
        self.1.pointer(0)
    }

    /// The bits of a scalar, zero-extended to 64.
    pub fn as_word(&self, value: Value) -> Value {
        match value.type_of().as_integer() {
            Some(integer) => self.resize(
                self.convert(Opcode::LLVMBitCast, value, integer),
                self.word(),
            ),
            None => self.convert(Opcode::LLVMPtrToInt, value, self.word()),
        }
    }

    /// The scalar of type `to` in the low bits of `word`.
    pub fn word_as(&self, word: Value, to: Type) -> Value {
        match to.as_integer() {
            Some(integer) => self.convert(Opcode::LLVMBitCast, self.resize(word, integer), to),
            None => self.convert(Opcode::LLVMIntToPtr, word, to),
        }
    }

    /// The address that lies `bytes` after `base`.
    pub fn offset(&self, base: Value, bytes: usize) -> Value {
        self.element(self.1.int(8), base, self.word().constant(bytes as u64))
    }

    /// Reads memory at `offset` bytes after `base`.
    pub fn load_at(&self, of: Type, base: Value, offset: usize) -> Value {
        self.load(of, self.offset(base, offset))
    }

    /// Writes memory at `offset` bytes after `base`.
    pub fn store_at(&self, value: Value, base: Value, offset: usize) {
        self.store(value, self.offset(base, offset));
    }
}
