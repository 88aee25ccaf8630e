//! Untyped memory that a device owns.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::{fmt, ptr};

use crate::backend::Place;
use crate::hazards::Hazards;
use crate::{Device, Error, Result};

/// What every device aligns its allocations to.
pub const ALIGNMENT: usize = 256;

/// Memory that is freed when this is dropped.
pub struct Allocation {
    pub device: Device,
    pub address: usize,
    pub bytes: usize,
    pub place: Place,
    pub hazards: Arc<Hazards>,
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
            place,
            hazards: Arc::default(),
        })
    }

    /// Memory full of zeros.
    pub fn zeroed(device: Device, bytes: u128, place: Place) -> Result<Self> {
        let memory = Self::new(device, bytes, place)?;
        match place {
            _ if bytes == 0 => {}
            // SAFETY: the memory is new, and the host can address it.
            Place::Host => unsafe { memory.pointer::<u8>().write_bytes(0, memory.bytes) },
            Place::Device => {
                // A queue of its own needs no turn, which the caller may be holding.
                let queue = device.zeroing_queue()?;
                let (start, zero) = ((place, memory.address), [MaybeUninit::new(0)]);
                // SAFETY: the memory is new, and lives until after the wait.
                queue.submit(|commands| unsafe { commands.fill(start, &zero, memory.bytes) })?;
                queue.wait()?;
                // Another thread's wait may have taken the failure.
                device.backend()?;
            }
        }
        Ok(memory)
    }

    /// The start. The host may use it only for memory in [`Place::Host`].
    pub fn pointer<T>(&self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.address)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.hazards.finish();
        if let (1.., Ok(backend)) = (self.bytes, self.device.backend()) {
            // SAFETY: every job that used the memory is over.
            unsafe { backend.free(self.address) };
        }
    }
}

impl fmt::Debug for Allocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{} bytes at {:#x} for {}",
            self.bytes,
            self.address,
            self.device.info()
        )
    }
}
