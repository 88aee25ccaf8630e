//! Atomics and fences that concern a team or a device. rustc's own have system scope, which is
//! slower.

/// A type that atomics work on.
pub trait Integer: num_traits::PrimInt + num_traits::WrappingAdd + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl sealed::Sealed for $integer {}
        impl Integer for $integer {}
    )*};
}
integers!(u32, i32, u64, i64);

/// The threads among which an operation is atomic, or a fence orders.
///
/// The atomics are relaxed, because LLVM's NVPTX back end drops the ordering of read-modify-write
/// operations. Order memory with the fences.
///
/// Every `place` must be valid, aligned, and not on a thread's stack.
#[allow(clippy::missing_safety_doc, reason = "stated once, for all, above")]
pub trait Scope {
    /// Reads.
    unsafe fn load<T: Integer>(place: *mut T) -> T;
    /// Writes.
    unsafe fn store<T: Integer>(place: *mut T, value: T);
    /// Adds, wrapping, and returns the old value.
    unsafe fn add<T: Integer>(place: *mut T, value: T) -> T;
    /// Sets bits, and returns the old value.
    unsafe fn or<T: Integer>(place: *mut T, value: T) -> T;
    /// Clears bits, and returns the old value.
    unsafe fn and<T: Integer>(place: *mut T, value: T) -> T;
    /// Writes `new` if `expected` is there, and returns the old value.
    unsafe fn compare_and_swap<T: Integer>(place: *mut T, expected: T, new: T) -> T;
    /// Orders the atomic reads before it ahead of all accesses after it.
    fn acquire();
    /// Orders all accesses before it ahead of the atomic writes after it.
    fn release();
    /// Both of those.
    fn acquire_and_release();
    /// Orders all accesses before it ahead of all after it.
    fn fence();
}

/// The threads of one team.
pub struct Team;
/// Every thread on the GPU.
pub struct Device;

/// Implements [`Scope`]. `compiler/bitcode` gives the atomics and fences in a function the scope
/// that its section names, and then inlines the function.
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
macro_rules! scope {
    ($scope:ty, $section:literal) => {
        const _: () = {
            use core::intrinsics::AtomicOrdering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
            use core::intrinsics::*;
            impl Scope for $scope {
                scope! { @each $section
                    [unsafe fn load<T: Integer>(place: *mut T) -> T]
                        atomic_load::<T, { Relaxed }>(place);
                    [unsafe fn store<T: Integer>(place: *mut T, value: T)]
                        atomic_store::<T, { Relaxed }>(place, value);
                    [unsafe fn add<T: Integer>(place: *mut T, value: T) -> T]
                        atomic_xadd::<T, T, { Relaxed }>(place, value);
                    [unsafe fn or<T: Integer>(place: *mut T, value: T) -> T]
                        atomic_or::<T, T, { Relaxed }>(place, value);
                    [unsafe fn and<T: Integer>(place: *mut T, value: T) -> T]
                        atomic_and::<T, T, { Relaxed }>(place, value);
                    [unsafe fn compare_and_swap<T: Integer>(place: *mut T, expected: T, new: T) -> T]
                        atomic_cxchg::<T, { Relaxed }, { Relaxed }>(place, expected, new).0;
                    [fn acquire()] atomic_fence::<{ Acquire }>();
                    [fn release()] atomic_fence::<{ Release }>();
                    [fn acquire_and_release()] atomic_fence::<{ AcqRel }>();
                    [fn fence()] atomic_fence::<{ SeqCst }>();
                }
            }
        };
    };
    (@each $section:literal $([$($signature:tt)*] $body:expr;)*) => {$(
        #[inline(never)]
        #[unsafe(link_section = $section)]
        $($signature)* {
            // SAFETY: the caller vouches for the place; a fence has no condition.
            unsafe { $body }
        }
    )*};
}

cfg_if::cfg_if! {
    if #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))] {
        scope!(Team, ".devicertl.scope.team");
        scope!(Device, ".devicertl.scope.device");
    }
}
