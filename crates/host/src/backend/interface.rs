//! What the rest of the crate needs of a device.

use std::mem::MaybeUninit;

use devicertl_image::Image;

use crate::{DeviceInfo, Result, Shape};

/// A device, and the way to it.
pub type Found = (DeviceInfo, Box<dyn Backend>);

/// Where memory lies. The device can use both kinds.
#[derive(Clone, Copy)]
pub enum Place {
    Device,
    Host,
}

/// One device. Each call is over when it returns.
///
/// The unsafe methods need ranges that are allocated, and that no kernel is using.
pub trait Backend: Send + Sync {
    /// The address of new memory, unless there is no room.
    fn allocate(&self, bytes: usize, place: Place) -> Result<Option<usize>>;
    unsafe fn free(&self, address: usize);
    unsafe fn zero(&self, address: usize, bytes: usize) -> Result<()>;
    unsafe fn write(&self, to: usize, from: *const u8, bytes: usize) -> Result<()>;
    unsafe fn read(&self, to: *mut u8, from: usize, bytes: usize) -> Result<()>;
    fn load(&'static self, image: &Image<'static>) -> Result<Box<dyn Loaded>>;
}

/// An image on a device.
pub trait Loaded: Send + Sync {
    /// The device's address of a variable.
    fn variable(&self, name: &str) -> Result<usize>;

    /// Runs a kernel to its end. An error means that it did not start.
    ///
    /// # Safety
    /// `words` are valid arguments for the kernel, and `shape` has been checked.
    unsafe fn launch(
        &self,
        kernel: &str,
        shape: Shape,
        words: &[MaybeUninit<u64>],
    ) -> Result<Outcome>;
}

/// What became of a kernel that started.
pub enum Outcome {
    Ended,
    Stopped { reason: String, spoils_device: bool },
}
