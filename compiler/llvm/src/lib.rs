//! Typed access to an LLVM that is loaded at run time.
//!
//! The same code runs in three hosts: the build script (rustc's LLVM), the command (clang's LLVM)
//! and the pass plugin (the compiler's own process). So nothing links LLVM: call [`load`] or
//! [`load_from_process`] once, then use the handles here.
//!
//! Handles ([`Value`], [`Type`], [`Block`]) are plain pointers that live as long as their
//! [`Context`]. As in LLVM itself, a handle must not be used after its value is erased, and a
//! method for one kind of value must not be called on another kind.

mod attribute;
mod builder;
mod flow;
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
pub use builder::{Block, Builder};
pub use library::{Error, load, load_from_process, set_option, take_message};
#[doc(hidden)]
pub use library::{address_of, with_type_of};
pub use llvm_sys as sys;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOperation,
    LLVMCallConv as Convention, LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage,
    LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMVisibility as Visibility,
};
pub use location::Subprogram;
pub use module::{Context, Module};
pub use target::{CodeModel, Optimisation, TargetMachine};
pub use types::Type;
pub use value::Value;

/// Calls a function of LLVM's C API, with the signature that `llvm-sys` gives it:
/// `llvm!(core::LLVMGetOperand(value, 0))`.
///
/// The call is as unsafe as the C function, though it needs no `unsafe` block: wrap it in a method
/// whose handle types keep the function's rules.
#[macro_export]
macro_rules! llvm {
    ($($module:ident::)+ { $name:ident } ($($argument:expr),*)) => {{
        static ADDRESS: ::std::sync::OnceLock<usize> = ::std::sync::OnceLock::new();
        let address = *ADDRESS.get_or_init(|| $crate::address_of(stringify!($name)));
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        // SAFETY: the address is that of the function whose declaration supplies the type, and the
        // caller passes live handles of the kinds that it takes.
        unsafe {
            $crate::with_type_of(
                || {
                    let declared: unsafe extern "C" fn($($crate::llvm!(@infer $argument)),*) -> _ =
                        $crate::sys::$($module::)+$name;
                    declared
                },
                address,
            )($($argument),*)
        }
    }};
    (@infer $argument:expr) => { _ };
    ($module:ident::$name:ident($($argument:expr),* $(,)?)) => {
        $crate::llvm!($module::{ $name }($($argument),*))
    };
    ($outer:ident::$module:ident::$name:ident($($argument:expr),* $(,)?)) => {
        $crate::llvm!($outer::$module::{ $name }($($argument),*))
    };
}

/// Text as a C string. LLVM's names end at the first NUL, so this one does too.
pub fn c_string(text: &str) -> std::ffi::CString {
    let before_nul = text.split('\0').next().unwrap_or_default();
    std::ffi::CString::new(before_nul).unwrap_or_default()
}

/// Copies text that LLVM owns.
pub(crate) fn copy_text(start: *const std::ffi::c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: LLVM returned this pointer together with its length.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}

/// Walks one of LLVM's linked lists. The result is a snapshot, so the list may then be edited.
pub(crate) fn walk<T>(first: *mut T, next: impl Fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |node: *mut T| (!node.is_null()).then_some(node);
    std::iter::successors(present(first), |&node| present(next(node))).collect()
}
