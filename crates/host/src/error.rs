//! What can go wrong, in words that name the cause and the fix.

use std::fmt;

use crate::{DeviceInfo, Shape};

/// The result of a call that uses a device.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// This machine has no GPU that can be used.
    #[error(
        "there is no usable GPU: {reason}. The virtual GPU needs none: choose `virtual32` or `virtual64`"
    )]
    NoGpu { reason: String },

    /// No device has that index or UID.
    #[error(
        "there is no device `{wanted}`. Choose one of these by index or UID:{}",
        list(devices)
    )]
    NoSuchDevice {
        wanted: String,
        devices: Vec<DeviceInfo>,
    },

    /// The kernels were built for other GPUs.
    #[error(
        "the kernels were built for {}, and this device is {device}. Add {device} to the \
         architectures in build.rs, or to DEVICERTL_ARCH",
        built.join(", ")
    )]
    WrongArch { built: Vec<String>, device: String },

    /// The program lacks the kernel, or has one of that name with other parameters.
    #[error(
        "the program has no kernel `{kernel}` with these parameters. Check that build.rs builds \
         the crate that defines it, that `instantiate!` lists it if it is generic, and that no `cfg` changes their types on a GPU"
    )]
    NoSuchKernel { kernel: &'static str },

    /// The host's and the GPU's builds of the kernels' crate differ in a Cargo feature.
    #[error(
        "only one of the host's and the GPU's builds of kernel `{kernel}` has the feature \
         `{feature}`. Enable it in the `[dependencies]` of the package whose build.rs builds the \
         kernels, or add it to `host-features` in their `[package.metadata.devicertl]`"
    )]
    DifferentFeatures {
        kernel: &'static str,
        feature: &'static str,
    },

    /// No GPU can launch that many, or that few, teams or threads.
    #[error(
        "cannot launch {} teams of {} threads: a launch has 1 to {} teams of 1 to {} threads, and \
         at most {} threads in all. It has at most 65535 teams along y and z, and 64 threads along z",
        shape.teams, shape.threads, Shape::MAX_TEAMS, Shape::MAX_THREADS, u32::MAX
    )]
    BadShape { shape: Shape },

    /// The kernel was compiled for smaller teams.
    #[error("kernel `{kernel}` has `max_threads = {limit}`, so a team cannot have {threads}")]
    TooManyThreads {
        kernel: &'static str,
        threads: usize,
        limit: usize,
    },

    /// No GPU has that much team-shared memory.
    #[error("a team cannot have {bytes} bytes of shared memory. Every GPU has room for 48 KiB")]
    TooMuchShared { bytes: u128 },

    /// A view's extent does not fit its buffer.
    #[error(
        "a buffer of {buffer} elements cannot be viewed as {extent:?}: the product must be its length"
    )]
    WrongExtent { buffer: usize, extent: Vec<usize> },

    /// A kernel was queued on a stream of another device.
    #[error("a program on {program} was launched on a stream of {stream}. Load it there too")]
    WrongStream { program: String, stream: String },

    /// The device cannot supply that much memory.
    #[error("out of memory: {device} has no room for {bytes} bytes. It has {capacity} in all")]
    OutOfMemory {
        device: String,
        bytes: u128,
        capacity: u64,
    },

    /// A copy's two sides differ in length.
    #[error("cannot copy between a buffer of {buffer} elements and a slice of {slice}")]
    WrongLength { buffer: usize, slice: usize },

    /// A kernel was given a buffer of another device.
    #[error(
        "a buffer on {buffer} was passed to a kernel on {kernel}. Copy its contents there first"
    )]
    WrongDevice { buffer: String, kernel: String },

    /// A thread of the kernel panicked. If several did, this is the first.
    #[error(
        "kernel `{kernel}` panicked at {location}, in thread {thread} of team {team}: {message}"
    )]
    Panic {
        kernel: &'static str,
        message: String,
        location: String,
        team: u32,
        thread: u32,
    },

    /// The device stopped the kernel, for a bad address or a deadlock, say.
    #[error("kernel `{kernel}` failed: {reason}")]
    Fault {
        kernel: &'static str,
        reason: String,
    },

    /// The kernel ended without finishing a grid reduction.
    #[error("kernel `{kernel}` left a reduction unfinished: every thread must call `reduce`")]
    UnfinishedReduction { kernel: &'static str },

    /// An earlier kernel trapped, after which the driver refuses all work until the process ends.
    #[error("{device} is unusable until this process ends, because {cause}")]
    Spoiled { device: String, cause: Box<Error> },

    /// The driver, liboffload or the simulator refused, in these words.
    #[error("{0}")]
    Driver(String),
}

/// The message, so that `fn main() -> Result<()>` and `unwrap` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

fn list(devices: &[DeviceInfo]) -> String {
    let line = |device: &DeviceInfo| {
        let index = device.index.map_or("-".into(), |index| index.to_string());
        format!("\n  {index}  {}  {device}", device.uid)
    };
    devices.iter().map(line).collect()
}
