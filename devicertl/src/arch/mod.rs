//! The only code that knows a vendor.

mod gpu;
mod lanes;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod rpc;
mod scope;

pub use gpu::{Axis, Gpu, MAX_THREADS, MIN_WARP_WIDTH, Word};
pub use lanes::LaneMask;
pub use scope::{Device, Integer, Scope, Team};

cfg_if::cfg_if! {
    if #[cfg(target_arch = "nvptx64")] {
        mod nvptx;
        pub use nvptx::Nvptx as Target;
    } else if #[cfg(target_arch = "amdgpu")] {
        mod amdgpu;
        pub use amdgpu::Amdgpu as Target;
    } else {
        mod host;
        pub use host::Host as Target;
    }
}

/// The bits of `word`, or some fixed number if it is uninitialised: LLVM's `freeze`.
#[inline(always)]
pub(crate) fn freeze(word: Word) -> u32 {
    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
    #[allow(improper_ctypes, reason = "`Word` is passed as the integer in it")]
    unsafe extern "C" {
        safe fn __devicertl_freeze(word: Word) -> u32;
    }
    #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
    use host::freeze as __devicertl_freeze;
    __devicertl_freeze(word)
}

/// Keeps openmp-opt from making a generic kernel SPMD if its serial part may reach this call.
///
/// In such a kernel every thread runs the serial part, and only one thread's stores take effect.
/// Code that asks which lane it is, such as the heap's or a lock's, would then be wrong.
#[inline(always)]
pub(crate) fn stay_generic() {
    #[cfg(feature = "exports")]
    {
        unsafe extern "C" {
            safe fn __devicertl_stay_generic();
        }
        __devicertl_stay_generic();
    }
}

/// C's `printf`. On both GPU targets a `va_list` is the address of the packed arguments.
#[cfg(feature = "exports")]
#[unsafe(export_name = "__devicertl_default_printf")]
unsafe extern "C" fn printf(format: *const core::ffi::c_char, arguments: ...) -> i32 {
    // SAFETY: C's rules for `printf` bind the caller.
    unsafe { Target::vprintf(format, core::mem::transmute_copy(&arguments)) }
}
