//! Chooses a GPU, moves data, and launches kernels that are written with `devicertl-kernel`.
//!
//! ```
//! use devicertl_host::{Device, Kernels, Result, Shape};
//! use devicertl_kernel::{Partitioned, kernel};
//!
//! // In the crate of kernels:
//! #[kernel]
//! pub fn saxpy(a: f32, x: &[f32], y: Partitioned<f32>) {
//!     for (i, y) in y {
//!         *y += a * x[i];
//!     }
//! }
//!
//! // In the program, with `include_kernels!()` as the argument:
//! fn run(kernels: Kernels) -> Result<Vec<f32>> {
//!     let device = Device::any()?;
//!     let program = device.load(kernels)?;
//!     let x = device.upload(&[1.0, 2.0, 3.0])?;
//!     let mut y = device.zeros(3)?;
//!     program.launch(saxpy, Shape::covering(3), (2.0, &x, &mut y))?;
//!     y.to_vec()
//! }
//! ```
//!
//! Real GPUs are driven through LLVM's liboffload, which is loaded when one is first needed. The
//! virtual GPUs are built in.
//!
//! # What the types rule out
//!
//! ```
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, x: Buffer<f32>, mut y: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0, &x, &mut y))
//! # }
//! ```
//!
//! That compiles. One buffer as both input and output does not:
//!
//! ```compile_fail,E0502
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, mut y: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0, &y, &mut y))
//! # }
//! ```
//!
//! Nor does an output that is only lent for reading:
//!
//! ```compile_fail,E0277
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, x: Buffer<f32>, y: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0, &x, &y))
//! # }
//! ```
//!
//! Or host memory in place of a buffer:
//!
//! ```compile_fail,E0277
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, x: Vec<f32>, mut y: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0, &x[..], &mut y))
//! # }
//! ```
//!
//! Or a value of another type:
//!
//! ```compile_fail,E0277
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, x: Buffer<f32>, mut y: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0_f64, &x, &mut y))
//! # }
//! ```
//!
//! Or a missing argument:
//!
//! ```compile_fail,E0277
//! # use devicertl_host::*;
//! # #[devicertl_kernel::kernel] fn saxpy(a: f32, x: &[f32], y: devicertl_kernel::Partitioned<f32>) {}
//! # fn run(program: Program, shape: Shape, x: Buffer<f32>) -> Result<()> {
//! program.launch(saxpy, shape, (2.0, &x))
//! # }
//! ```

mod algorithms;
mod arguments;
mod backend;
mod buffer;
mod console;
mod device;
mod error;
mod hazards;
mod info;
mod memory;
mod module;
mod pinned;
mod program;
mod queue;
mod reduction;
mod shape;
mod slice;
mod stream;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use arguments::{Argument, Arguments, TeamShared};
pub use buffer::Buffer;
pub use device::Device;
pub use error::{Error, Result};
pub use info::DeviceInfo;
pub use pinned::Pinned;
#[doc(hidden)]
pub use program::Aligned;
pub use program::{Kernels, Program};
pub use shape::Shape;
pub use slice::{Shaped, Slice, SliceMut};
pub use stream::{Event, Stream};

/// No lock here guards a state that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
