//! The C entry points. Each converts its arguments and calls typed Rust.
//!
//! Their callers are the compiler's code and OpenMP programs, whose contracts are the safety
//! conditions: pointers are valid, and constructs are entered and left in the right order.

use core::ffi::c_char;

use crate::state::team::Region;

/// Declares entry points. One marked `#[inline(never)]` stays a call until openmp-opt has seen it.
/// One in an `inline` list is inlined into its callers, even without optimisation.
macro_rules! export {
    ($($(#[$attribute:meta])* fn $name:ident($($argument:tt: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$attribute])*
        #[cfg_attr(feature = "exports", unsafe(no_mangle))]
        #[allow(clippy::too_many_arguments, non_snake_case, unused_unsafe)]
        pub(super) unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            $crate::debug::trace(const { $crate::debug::c_string(concat!(stringify!($name), "\0")) });
            // SAFETY: the entry point's caller keeps its contract.
            unsafe { $body }
        }
    )*};
    (inline: $(fn $name:ident $arguments:tt $(-> $result:ty)? $body:block)*) => {
        export! {$(
            #[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.inline"))]
            fn $name $arguments $(-> $result)? $body
        )*}
    };
}

mod affinity;
mod debug;
mod device;
mod fortran;
mod icv;
mod kernel;
mod kernel_language;
mod libc;
mod loops;
mod memory;
mod parallel;
mod reduction;
mod sync;
mod tasking;

/// A location in the user's source, which few entry points need.
type Location = *const devicertl_abi::environment::Ident;

/// # Safety
/// `items` has `count` of them, or `count` is not positive.
unsafe fn slice<'a, T>(items: *const T, count: impl TryInto<usize>) -> &'a [T] {
    match count.try_into() {
        // SAFETY: the caller vouches for them.
        Ok(count @ 1..) => unsafe { core::slice::from_raw_parts(items, count) },
        _ => &[],
    }
}

/// # Safety
/// `room` has `count` of them, which nothing else uses, or `count` is 0.
unsafe fn slice_mut<'a, T>(room: *mut T, count: usize) -> &'a mut [T] {
    match count {
        0 => &mut [],
        // SAFETY: the caller vouches for them.
        _ => unsafe { core::slice::from_raw_parts_mut(room, count) },
    }
}

/// # Safety
/// `text` is a C string or null.
unsafe fn text<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: the string goes on until its NUL. Volatile reads keep LLVM from calling `strlen`.
    unsafe {
        slice(
            text.cast(),
            (0..)
                .take_while(|&at| !text.is_null() && text.add(at).read_volatile() != 0)
                .count(),
        )
    }
}

/// The library must have no path to a panic. Any that the optimiser leaves refers to a symbol which
/// nothing defines, and that fails the library's build.
#[cfg(feature = "exports")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn __devicertl_panic_path() -> !;
    }
    __devicertl_panic_path()
}

/// Tells tools, and tests, that an image was linked with this runtime.
#[cfg_attr(feature = "exports", unsafe(export_name = "__devicertl_version"))]
static VERSION: [u8; 16] = {
    let (mut padded, version) = ([0; 16], env!("CARGO_PKG_VERSION").as_bytes());
    padded
        .split_at_mut(version.len())
        .0
        .copy_from_slice(version);
    padded
};
