//! The handle through which a host uses a device.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use devicertl_virtual_abi::Model;

use crate::checks::address;
use crate::error::Error;
use crate::fault::Fault;
use crate::image::Image;
use crate::scheduler::signals;
use crate::state::device::{Settings, State};
use crate::state::image::Loaded;
use crate::state::memory::Region;

/// Which way a copy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the host's memory to the device's.
    ToDevice,
    /// From the device's memory to the host's.
    ToHost,
    /// From the device's memory to itself.
    WithinDevice,
}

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
        self.0.memory.free(start.as_ptr() as usize).map(drop)
    }

    /// Copies memory. Each side that `direction` says is the device's must lie within one allocation.
    ///
    /// # Safety
    /// A side that is the host's is valid for `bytes`, and no kernel is using either side.
    pub unsafe fn copy(
        &self,
        direction: Direction,
        to: *mut u8,
        from: *const u8,
        bytes: usize,
    ) -> Result<(), Error> {
        if direction != Direction::ToHost {
            self.check_range(to.addr(), bytes)?;
        }
        if direction != Direction::ToDevice {
            self.check_range(from.addr(), bytes)?;
        }
        // SAFETY: the device's sides are allocated, and the caller vouches for the host's.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }

    /// Sets `count` elements of device memory, which must lie within one allocation.
    ///
    /// # Safety
    /// `start` is aligned, and no kernel is using the elements.
    pub unsafe fn fill<T: Copy>(&self, start: *mut T, value: T, count: usize) -> Result<(), Error> {
        self.check_range(start.addr(), count.saturating_mul(size_of::<T>()))?;
        // SAFETY: the elements are allocated, and the caller has them to itself.
        (0..count).for_each(|index| unsafe { start.add(index).write(value) });
        Ok(())
    }

    fn check_range(&self, start: usize, bytes: usize) -> Result<(), Error> {
        address::check_range(&self.0.memory, start, bytes).map_err(|problem| {
            Error::Fault(Box::new(Fault {
                kind: problem.kind,
                report: problem.text,
            }))
        })
    }

    /// The most that kernels can get from CUDA's `malloc`.
    pub fn heap_bytes(&self) -> usize {
        self.0.heap_bytes.load(Relaxed)
    }

    /// Sets that.
    pub fn set_heap_bytes(&self, bytes: usize) {
        self.0.heap_bytes.store(bytes, Relaxed);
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
