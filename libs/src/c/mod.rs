//! The C library, under the names that glibc's headers make the compiler call.
//!
//! `printf`, `malloc`, `free`, `memset`, `memcmp` and `assert` come with the device runtime itself.

pub mod atomic;
pub mod complex;
pub mod ctype;
pub mod exit;
pub mod format;
pub mod maths;
pub mod memory;
pub mod parse;
pub mod stdio;
pub mod stdlib;
pub mod string;

/// Declares entry points of the `printf` kind. On both vendors' GPUs, a `va_list` is the address of
/// the packed arguments.
#[cfg(feature = "exports")]
macro_rules! variadic {
    ($packed:ident: $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(link_section = member!())]
        unsafe extern "C" fn $name($($argument: $type,)* list: ...) -> $result {
            // SAFETY: C's rules for the function bind its caller.
            unsafe {
                let $packed: *const core::ffi::c_void = core::mem::transmute_copy(&list);
                $body
            }
        }
    )*};
}
#[cfg(feature = "exports")]
pub(crate) use variadic;

/// Declares entry points that take or give a pair: a complex number or a `div_t`. rustc cannot pass
/// one as clang and flang do, so `compiler/bitcode` wraps each function. Here a pair is passed by
/// reference, and the result is written through the first argument.
macro_rules! pairs {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[cfg_attr(feature = "exports", unsafe(link_section = member!()))]
        #[cfg_attr(feature = "exports", unsafe(export_name = concat!(
            "__devicertl_pairs.", stringify!($name), ":", stringify!($result) $(, ":", stringify!($type))*
        )))]
        #[allow(missing_docs, non_snake_case)]
        pub extern "C" fn $name(result: &mut core::mem::MaybeUninit<$result>, $($argument: $type),*) {
            result.write($body);
        }
    )*};
}
pub(crate) use pairs;
