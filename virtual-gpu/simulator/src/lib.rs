//! The virtual GPU: runs real GPU code on the CPU.
//!
//! A [`Device`] loads an [`Image`] that `devicertl-retarget` has made from GPU bitcode, and launches
//! its [`Kernel`]s. Each GPU thread is a lane with a stack of its own. A host thread runs the lanes
//! of several teams in turn, in an order that the seed picks, and stops with a [`Fault`] where a GPU
//! would hang or crash.

mod checks;
mod device;
mod error;
mod fault;
pub mod host;
mod image;
mod reports;
mod scheduler;
mod services;
mod state;

pub use device::{Device, Direction};
pub use devicertl_virtual_abi::Model;
pub use error::Error;
pub use fault::{Fault, FaultKind};
pub use image::{Image, Kernel, Parameter};
pub use state::device::Settings;
pub use state::shape::Shape;
