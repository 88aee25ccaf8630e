//! Typed access to an LLVM that is loaded at run time.
//!
//! The same code runs in three hosts: the build script (rustc's LLVM), the command (clang's LLVM)
//! and the pass plugin (the compiler's own process). So nothing links LLVM: call [`load`] or
//! [`load_from_process`] once, then use the handles here.
//!
//! Handles ([`Value`], [`Type`], [`Block`]) are plain pointers that live as long as their
//! [`Context`]. As in LLVM itself, a handle must not be used after its value is erased, and a
//! method for one kind of value must not be called on another kind.

mod atomics;
mod attribute;
mod builder;
mod ffi;
mod flow;
mod handles;
mod instructions;
mod library;
mod location;
mod metadata;
mod module;
mod queries;
mod target;
mod types;
mod value;
mod words;

pub use attribute::{Attribute, Place};
pub use builder::Builder;
pub use handles::{Block, Context, Type, Value};
pub use library::{Error, load, load_from_process, major_version, release, set_option};

use ffi::{c_string, copy_text, take_message, walk};
use library::{address_of, llvm};
pub use llvm_sys as sys;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOperation,
    LLVMCallConv as Convention, LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage,
    LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMVisibility as Visibility,
};
pub use location::Subprogram;
pub use module::Module;
pub use target::{CodeModel, Optimisation, TargetMachine};
