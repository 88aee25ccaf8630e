//! What can go wrong.

use devicertl_virtual_abi::Model;

use crate::fault::Fault;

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
