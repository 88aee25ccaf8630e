//! Write GPU kernels in Rust, once for NVIDIA, AMD and the virtual GPU.
//!
//! ```
//! use devicertl_kernel::{Partitioned, Reduction, grid, kernel};
//!
//! #[kernel]
//! pub fn saxpy(a: f32, x: &[f32], y: Partitioned<f32>) {
//!     for (i, y) in y {
//!         *y += a * x[i];
//!     }
//! }
//!
//! #[kernel]
//! pub fn sum(x: &[f64], total: Reduction<f64>) {
//!     let mine = grid::indices(0..x.len()).map(|i| x[i]).sum();
//!     total.reduce(mine, |a, b| a + b);
//! }
//! ```
//!
//! Kernels live in a `#![no_std]` crate. `devicertl-build` compiles it for the GPUs, and
//! `devicertl-host` launches them.
//!
//! A launch is a [`grid`] of [`team`]s of threads, and a team runs as [`warp`]s of 32 or 64 lanes.
//!
//! # Collective calls
//!
//! Barriers, shuffles, votes, reductions, scans and [`shared!`] are *collective*: every thread of
//! the warp, team or grid must make the same calls in the same order. If some do not, the kernel
//! may hang or compute wrong numbers, which is why the safe calls carry only [`Plain`] data. The
//! virtual GPU reports such a mistake.
//!
//! # Panics
//!
//! A panic stops the kernel, and the launch returns its message and location as an error.

#![no_std]
#![cfg_attr(
    any(target_arch = "nvptx64", target_arch = "amdgpu"),
    feature(core_float_math)
)]
#![cfg_attr(target_arch = "amdgpu", feature(stdarch_amdgpu))]

#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
extern crate std;

#[doc(hidden)]
pub mod abi;
mod atomic;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod builtins;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod console;
mod exchange;
pub mod grid;
mod indices;
mod kernel;
pub mod math;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod panic;
mod partitioned;
mod plain;
#[doc(hidden)]
pub mod print;
mod reduction;
#[doc(hidden)]
pub mod shared;
pub mod team;
pub mod warp;

pub use atomic::{Atomic, AtomicInteger, AtomicValue, Grid, Scope, Team};
pub use indices::Indices;
pub use kernel::Kernel;
pub use partitioned::{Part, Partitioned};
pub use plain::Plain;
pub use reduction::Reduction;

/// Makes a function a kernel, which every thread of a launch runs.
///
/// It has at most 12 parameters, no result and no generics. Its name must be unique in the program.
///
/// | parameter | the threads may |
/// |---|---|
/// | `T`, any [`Plain`] type | each use a copy |
/// | `&[T]` | read any element |
/// | [`Partitioned<T>`] | each read and write their own elements |
/// | `&[`[`Atomic<T>`]`]` | read and write any element |
/// | [`Reduction<T>`] | combine one value each into a result for the host |
///
/// All threads get the same arguments, so `&mut` would be a data race:
///
/// ```compile_fail,E0277
/// #[devicertl_kernel::kernel]
/// fn clear(x: &mut [f32]) {}
/// ```
///
/// A buffer is lent only for the launch:
///
/// ```compile_fail,E0716
/// #[devicertl_kernel::kernel]
/// fn keep(x: &'static [f32]) {}
/// ```
pub use devicertl_kernel_macros::kernel;

/// Implements [`Plain`](trait@Plain) for a struct without generics whose fields are all `Plain`.
pub use devicertl_kernel_macros::Plain;
