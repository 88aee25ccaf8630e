//! The virtual GPU: runs real GPU code on the CPU.
//!
//! A [`Device`] loads an [`Image`] that `devicertl-retarget` has made from GPU bitcode, and launches
//! its [`Kernel`]s. Each GPU thread is a lane with a stack of its own. A host thread runs the lanes
//! of several teams in turn, in an order that the seed picks, and stops with a [`Fault`] where a GPU
//! would hang or crash.

mod barrier;
mod device;
mod exchange;
mod fault;
mod host_call;
mod image;
mod lane;
mod launch;
mod memory;
mod packets;
mod print;
mod recurrence;
mod round;
mod services;
mod signals;
mod source;
mod switch;
mod team;
mod warp;
mod worker;

pub use device::{Device, Settings};
pub use devicertl_virtual_abi::{MAX_DYNAMIC_SHARED_BYTES, Model};
pub use fault::{Fault, FaultKind};
pub use image::{Image, Kernel, Parameter};
pub use launch::Shape;

/// What can go wrong on the virtual GPU.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A kernel hung or crashed. The device stays usable.
    #[error(transparent)]
    Fault(Box<Fault>),
    /// `DEVICERTL_SEED` holds this text.
    #[error("DEVICERTL_SEED is `{0}`, but must be a whole number from 0 to {max}", max = u64::MAX)]
    BadSeed(String),
    /// The device's memory has no room for this many bytes.
    #[error("the virtual GPU has no room for {0} more bytes")]
    OutOfMemory(usize),
    /// This address is not the start of an allocation.
    #[error("{0:#x} was not allocated on the virtual GPU, or is already freed")]
    NotAllocated(usize),
    /// The image is for another kind of virtual GPU.
    #[error(
        "this code was built for {image}, but the device is {device}. Build all of it with one --arch"
    )]
    WrongModel {
        /// What the image is for.
        image: Model,
        /// What the device is.
        device: Model,
    },
    /// The bytes are not an image that this release can load.
    #[error("cannot load an image on the virtual GPU: {0}")]
    BadImage(String),
    /// The image has no kernel of this name.
    #[error("the image has no kernel `{0}`")]
    NoKernel(String),
    /// No GPU would accept the launch.
    #[error("cannot launch the kernel: {0}")]
    BadLaunch(String),
    /// The host refused memory or a file.
    #[error("the virtual GPU cannot get memory from the system (is `ulimit -v` set?): {0}")]
    System(#[from] std::io::Error),
}
