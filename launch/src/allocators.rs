//! The traits of the allocators that the host has made, for the kernels that use them.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use devicertl_abi::allocators::{HOST_ALLOCATORS, HostAllocator, Trait};

use crate::cuda::{self, Address, Result};
use crate::system::Mutex;

/// The slots of each image's table, with the version at which each last changed.
static SLOTS: Mutex<Vec<(HostAllocator, u64)>> = Mutex::new(Vec::new());
/// Counts the changes, under the lock. A thread that uses an allocator is ordered after its making.
static VERSION: AtomicU64 = AtomicU64::new(0);

/// Notes a new allocator. If the table is full, a kernel that uses this one stops and says so.
pub fn add(handle: u64, traits: &[Trait]) {
    let Some(allocator) = HostAllocator::from_traits(handle, traits).filter(|_| handle != 0) else {
        return;
    };
    let mut slots = SLOTS.lock();
    let changed = (allocator, VERSION.fetch_add(1, Relaxed) + 1);
    if let Some(free) = slots.iter_mut().find(|(slot, _)| slot.handle == 0) {
        *free = changed;
    } else if slots.len() < HOST_ALLOCATORS {
        slots.push(changed);
    }
}

pub fn remove(handle: u64) {
    let mut slots = SLOTS.lock();
    if let Some(slot) = slots.iter_mut().find(|(slot, _)| slot.handle == handle) {
        *slot = (HostAllocator::default(), VERSION.fetch_add(1, Relaxed) + 1);
    }
}

/// An image's copy of the table.
pub struct Table {
    address: Address,
    version: Mutex<u64>,
}

impl Table {
    pub fn at(address: Address) -> Self {
        Self {
            address,
            version: Mutex::new(0),
        }
    }

    /// Writes the slots that have changed. The others stay, as kernels count their pools down.
    pub fn update(&self, stream: cuda::Stream) -> Result {
        let mut version = self.version.lock();
        if *version == VERSION.load(Relaxed) {
            return Ok(());
        }
        let slots = SLOTS.lock();
        for (index, (slot, changed)) in slots.iter().enumerate() {
            if *changed > *version {
                let (from, bytes) = ((&raw const *slot).cast(), size_of_val(slot));
                // SAFETY: the slot stays as it is until the stream has been waited for.
                unsafe {
                    cuda::cuMemcpyHtoDAsync_v2(self.address + index * bytes, from, bytes, stream)?
                };
            }
        }
        *version = VERSION.load(Relaxed);
        // Kernels on other streams may use the table next.
        cuda::cuStreamSynchronize(stream)
    }
}
