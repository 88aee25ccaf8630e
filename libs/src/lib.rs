//! What ordinary code needs in a kernel: the C library, the C++ ABI and the Fortran runtime.
//!
//! With the `exports` feature, each file that has entry points becomes one member of the device
//! runtime's archive, so a program links only the files that it calls. Without it the same
//! functions run on the host, where the tests compare them with the host's libraries.
//!
//! Nothing here recurses or calls through a pointer of its own, because `nvlink` could then not
//! work out a kernel's stack. A mutable static stays private to one file, since members do not
//! share private data.

#![no_std]
#![cfg_attr(
    feature = "exports",
    feature(c_variadic, core_intrinsics),
    allow(internal_features)
)]

/// Declares entry points. A caller keeps the rules of its language, which are the safety conditions.
macro_rules! export {
    ($($(#[$attribute:meta])* fn $name:ident($($argument:tt: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$attribute])*
        #[cfg_attr(feature = "exports", unsafe(no_mangle), unsafe(link_section = member!()))]
        #[allow(clippy::missing_safety_doc, clippy::too_many_arguments, missing_docs, non_snake_case, unused_unsafe)]
        pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            // SAFETY: the entry point's caller keeps its contract.
            unsafe { $body }
        }
    )*};
}

/// The section that tells `compiler/bitcode` which member of the archive a symbol belongs to.
#[cfg(feature = "exports")]
macro_rules! member {
    () => {
        concat!(".devicertl.member.", module_path!())
    };
}

pub mod c;
pub mod cxx;
pub mod fortran;

mod arch;
mod bytes;
mod console;
mod decimal;
mod list;
mod random;
mod runtime;
mod stop;
