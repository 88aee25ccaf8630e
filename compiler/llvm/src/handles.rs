//! The handles of what a context owns. Other files give them their methods, by subject.

use llvm_sys::prelude::*;

/// The owner of types and constants. It is never freed, so handles cannot outlive it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Context(pub(crate) LLVMContextRef);

/// An IR type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Type(pub(crate) LLVMTypeRef);

/// An IR value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Value(pub(crate) LLVMValueRef);

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Block(pub(crate) LLVMBasicBlockRef);
