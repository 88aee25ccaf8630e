//! The handle through which a host uses a device.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use devicertl_virtual_abi::Model;

use crate::error::Error;
use crate::image::Image;
use crate::scheduler::signals;
use crate::state::device::{Settings, State};
use crate::state::image::Loaded;
use crate::state::memory::Region;

/// A virtual GPU. Its clones are the same device.
#[derive(Clone)]
pub struct Device(Arc<State>);

impl Device {
    /// A new device. It has as much memory as the host, and takes it only when it is used.
    pub fn new(model: Model, settings: Settings) -> Result<Self, Error> {
        signals::install();
        Ok(Self(Arc::new(State::new(model, settings)?)))
    }

    /// Its kind.
    pub fn model(&self) -> Model {
        self.0.model
    }

    /// The size of its memory.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory.region(Region::Device).length
    }

    /// Device memory, aligned to 256 bytes, with arbitrary contents. The host can address it.
    pub fn allocate(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        self.0.memory.allocate(Region::Device, bytes)
    }

    /// Pinned memory, which the host may change while a kernel waits for that.
    pub fn allocate_host(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        self.0.memory.allocate(Region::Pinned, bytes)
    }

    /// Frees either kind of memory.
    pub fn free(&self, start: NonNull<u8>) -> Result<(), Error> {
        self.0.memory.free(start.as_ptr() as usize)
    }

    /// Lets kernels use all of the host's memory, as with unified shared memory.
    pub fn share_host_memory(&self) {
        self.0.memory.shares_host.store(true, Relaxed);
    }

    /// The size of each thread's stack.
    pub fn stack_bytes(&self) -> usize {
        self.0.stack_bytes.load(Relaxed)
    }

    /// Makes each thread's stack at least this large, from the next launch on.
    pub fn raise_stack_bytes(&self, bytes: usize) {
        self.0.stack_bytes.fetch_max(bytes, Relaxed);
    }

    /// Loads an image that `devicertl-retarget` made for this kind of device.
    pub fn load(&self, image: &[u8]) -> Result<Image, Error> {
        Ok(Image(Arc::new(Loaded::new(&self.0, image)?)))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Device({})", self.model())
    }
}
