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
    feature(const_type_name, core_float_math)
)]
#![cfg_attr(target_arch = "amdgpu", feature(stdarch_amdgpu))]

#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
extern crate std;

extern crate self as devicertl_kernel;

#[doc(hidden)]
pub mod abi;
pub mod algorithms;
mod atomic;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod builtins;
mod cell;
mod closure;
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod console;
mod dimensions;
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
mod view;
pub mod warp;

/// All that most kernels need.
pub mod prelude {
    pub use crate::math::Float;
    pub use crate::{
        Atomic, Closure, Element, Partitioned, PartitionedView, Plain, Reduction, View, algorithms,
        closure, grid, instantiate, kernel, shared, shared_cells, team, warp,
    };
}

pub use atomic::{Atomic, AtomicInteger, AtomicValue, Grid, Scope, Team};
pub use closure::Closure;
pub use indices::Indices;
pub use kernel::Kernel;
pub use partitioned::{Part, Partitioned};
pub use plain::{Element, Plain};
pub use reduction::Reduction;
pub use view::{PartitionedView, View, ViewPart};

/// Makes a function a kernel, which every thread of a launch runs.
///
/// It has at most 12 parameters, and no result. It may be generic over types and constants:
/// [`instantiate!`] then lists its instances. With `#[kernel(max_threads = N)]` a team has at most
/// `N` threads, and the compiler fits each thread's registers to that.
///
/// | parameter | the threads may |
/// |---|---|
/// | `T`, any [`Element`] | each use a copy |
/// | `&[T]` | read any element |
/// | [`Partitioned<T>`] | each read and write their own elements |
/// | [`View<T>`], [`PartitionedView<T>`] | do the same in two dimensions, or three |
/// | `&[`[`team::Cell<T>`]`]` | share that many values within each team |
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

/// Makes a [`Closure`] of a function that returns one. The function's name becomes its type too.
pub use devicertl_kernel_macros::closure;

/// Implements [`Plain`](trait@Plain) for a struct without generics whose fields are all `Plain`.
pub use devicertl_kernel_macros::Plain;
