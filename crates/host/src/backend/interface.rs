//! What the rest of the crate needs of a device.

use std::any::Any;
use std::mem::MaybeUninit;

use devicertl_image::Image;

use crate::{DeviceInfo, Result};

/// A device, and the way to it.
pub type Found = (DeviceInfo, Box<dyn Backend>);

/// Where memory lies. The device can use both kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Device,
    Host,
}

/// The start of one side of a copy.
pub type Side = (Place, usize);

/// One device. Each call is over when it returns.
///
/// The unsafe methods need ranges that are allocated, and that no queued work is using.
pub trait Backend: Send + Sync {
    /// The address of new memory, unless there is no room.
    fn allocate(&self, bytes: usize, place: Place) -> Result<Option<usize>>;
    unsafe fn free(&self, address: usize);
    /// The host's side may be any memory.
    unsafe fn copy(&self, to: Side, from: Side, bytes: usize) -> Result<()>;
    fn load(&'static self, image: &Image<'static>) -> Result<Box<dyn Loaded>>;
    fn queue(&'static self) -> Result<Box<dyn Commands>>;
}

/// An image on a device.
pub trait Loaded: Send + Sync {
    /// The device's address of a variable.
    fn variable(&self, name: &str) -> Result<usize>;
    fn kernel(&self, name: &str) -> Result<Function>;
}

/// A kernel, in a form that only its own backend knows.
pub type Function = Box<dyn Any + Send + Sync>;

/// A launch's size along each axis.
pub struct Size {
    pub teams: [u32; 3],
    pub threads: [u32; 3],
    pub shared_bytes: u32,
}

/// Work that a device does in order. An error means that the work was not queued.
///
/// The unsafe methods need memory, and an image, that stay as they are until the work is over.
pub trait Commands: Send {
    /// `words` are valid arguments for the kernel.
    unsafe fn launch(
        &mut self,
        kernel: &Function,
        size: Size,
        words: &[MaybeUninit<u64>],
    ) -> Result<()>;
    /// The host's side is pinned.
    unsafe fn copy(&mut self, to: Side, from: Side, bytes: usize) -> Result<()>;
    unsafe fn fill(&mut self, to: Side, pattern: &[MaybeUninit<u8>], bytes: usize) -> Result<()>;
    /// Marks the end of the work so far.
    fn record(&mut self) -> Result<Box<dyn Marker>>;
    /// Has later work wait for a marker of the same device.
    fn follow(&mut self, marker: &dyn Marker) -> Result<()>;
    /// Waits for the work so far, and says what stopped it, if anything did.
    fn wait(&mut self) -> Option<Stop>;
}

/// A point in a queue's work.
pub trait Marker: Any + Send + Sync {
    /// Whether the work before it has ended without a failure, after waiting for that if `waits`.
    fn is_passed(&self, waits: bool) -> Result<bool>;
}

/// Why a kernel that started did not end.
pub struct Stop {
    pub reason: String,
    pub spoils_device: bool,
}
