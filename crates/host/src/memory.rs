//! Untyped memory that a device owns.

use std::ptr;

use crate::backend::Place;
use crate::{Device, Error, Result};

/// What every device aligns its allocations to.
pub const ALIGNMENT: usize = 256;

/// Memory that is freed when this is dropped.
#[derive(Debug)]
pub struct Allocation {
    pub device: Device,
    pub address: usize,
    pub bytes: usize,
}

impl Allocation {
    /// Memory with unknown contents. The size is wide so that no caller's product overflows.
    pub fn new(device: Device, bytes: u128, place: Place) -> Result<Self> {
        let (backend, capacity) = (device.backend()?, device.info().memory_bytes);
        let address = match bytes {
            0 => Some(ALIGNMENT),
            _ if bytes > capacity.into() => None,
            _ => backend.allocate(bytes as usize, place)?,
        };
        let address = address.ok_or_else(|| Error::OutOfMemory {
            device: device.info().to_string(),
            bytes,
            capacity,
        })?;
        Ok(Self {
            device,
            address,
            bytes: bytes as usize,
        })
    }

    /// Memory full of zeros.
    pub fn zeroed(device: Device, bytes: u128, place: Place) -> Result<Self> {
        let memory = Self::new(device, bytes, place)?;
        match place {
            _ if bytes == 0 => {}
            // SAFETY: the memory is new, and the host can address it.
            Place::Host => unsafe { memory.pointer::<u8>().write_bytes(0, memory.bytes) },
            // SAFETY: the memory is new.
            Place::Device => unsafe { device.backend()?.zero(memory.address, memory.bytes)? },
        }
        Ok(memory)
    }

    /// # Safety
    /// `from` has as many bytes as this, and nothing else is using this.
    pub unsafe fn write(&self, from: *const u8) -> Result<()> {
        match (self.bytes, self.device.backend()?) {
            (0, _) => Ok(()),
            // SAFETY: as the caller promises.
            (bytes, backend) => unsafe { backend.write(self.address, from, bytes) },
        }
    }

    /// # Safety
    /// `to` has room for as many bytes as this, and nothing is writing this.
    pub unsafe fn read(&self, to: *mut u8) -> Result<()> {
        match (self.bytes, self.device.backend()?) {
            (0, _) => Ok(()),
            // SAFETY: as the caller promises.
            (bytes, backend) => unsafe { backend.read(to, self.address, bytes) },
        }
    }

    /// The start. The host may use it only for memory in [`Place::Host`].
    pub fn pointer<T>(&self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.address)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let (1.., Ok(backend)) = (self.bytes, self.device.backend()) {
            // SAFETY: launches and copies are over when they return, so nothing uses the memory.
            unsafe { backend.free(self.address) };
        }
    }
}
