//! Allocators that the user makes from traits, on the device or on the host.

use devicertl_abi::allocators::{HOST_ALLOCATORS, HostAllocator, Trait, fallback};

use super::handle::{DEFAULT_ALLOCATOR, Handle, LAST_PREDEFINED, NULL_ALLOCATOR, ON_DEVICE};
use crate::arch::Device;
use crate::debug::stop;
use crate::heap::{self, Heap};
use crate::sync::Atomic;

unsafe extern "C" {
    /// The host library writes a slot before the first launch that could use its allocator.
    #[link_name = devicertl_abi::symbol!(host_allocators)]
    static mut FROM_THE_HOST: [HostAllocator; HOST_ALLOCATORS];
}

pub enum Fallback {
    Null,
    Abort,
    To(Handle),
}

/// An allocator's traits in device memory: in a heap, or in an image's table of the host's.
///
/// # Invariants
/// The allocator has not been destroyed. Only its pool changes, and only through atomics.
#[derive(Clone, Copy)]
pub struct Custom(*mut HostAllocator);

impl Custom {
    /// `None` for a predefined allocator.
    ///
    /// # Safety
    /// The allocator is not destroyed while the result is in use.
    pub unsafe fn named(handle: Handle) -> Option<Self> {
        if handle <= LAST_PREDEFINED || handle & ON_DEVICE != 0 {
            // SAFETY: the contract is the same.
            return unsafe { Self::on_device(handle) };
        }
        let table = (&raw mut FROM_THE_HOST).cast::<HostAllocator>();
        let mut slots = (0..HOST_ALLOCATORS).map(|index| table.wrapping_add(index));
        // SAFETY: the slot is in the table. The host may be writing those of other allocators.
        let found =
            slots.find(|&slot| unsafe { (&raw const (*slot).handle).read_volatile() } == handle);
        Some(Self(found.unwrap_or_else(|| {
            stop!(
                "the traits of the host's allocator %p have not reached this device (they do on \
                 NVIDIA's GPUs, through devicertl's host library, for %lu allocators at a time); \
                 call omp_init_allocator in a target region",
                handle,
                HOST_ALLOCATORS
            )
        })))
    }

    /// [`named`](Self::named), for a handle that is not the host's.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn on_device(handle: Handle) -> Option<Self> {
        (handle > LAST_PREDEFINED).then_some(Self((handle & !ON_DEVICE) as *mut HostAllocator))
    }

    /// A handle that leads every image of the device to this same pool.
    pub fn handle(self) -> Handle {
        self.0 as Handle | ON_DEVICE
    }

    pub fn alignment(self) -> usize {
        // SAFETY: by the invariants it is live, and nothing writes the field.
        unsafe { (*self.0).alignment as usize }
    }

    pub fn fallback(self) -> Fallback {
        // SAFETY: by the invariants it is live, and nothing writes the fields.
        match unsafe { ((*self.0).fallback, (*self.0).fallback_allocator) } {
            (fallback::NULL, _) => Fallback::Null,
            (fallback::ABORT, _) => Fallback::Abort,
            (fallback::ALLOCATOR, other) => Fallback::To(other),
            _ => Fallback::To(DEFAULT_ALLOCATOR),
        }
    }

    /// The bytes that are left. The count orders no other memory.
    fn pool(&self) -> &Atomic<u64, Device> {
        // SAFETY: by the invariants it is live, and only atomics access the field.
        unsafe { Atomic::at(&raw mut (*self.0).pool) }
    }

    pub fn charge(self, bytes: usize) -> bool {
        let charged = self.pool().update(|left| left.checked_sub(bytes as u64));
        charged.is_some()
    }

    pub fn refund(self, bytes: usize) {
        self.pool().add(bytes as u64);
    }
}

/// Makes an allocator. Returns the null allocator if the traits make no sense, or the heap is full.
pub fn create(traits: &[Trait]) -> Handle {
    let Some(allocator) = HostAllocator::from_traits(NULL_ALLOCATOR, traits) else {
        return NULL_ALLOCATOR;
    };
    let block = heap::allocate(size_of::<HostAllocator>()).cast::<HostAllocator>();
    if block.is_null() {
        return NULL_ALLOCATOR;
    }
    // SAFETY: the block is new.
    unsafe { block.write(allocator) };
    Custom(block).handle()
}

/// Does nothing to a predefined allocator, or to one that the host made.
///
/// # Safety
/// Neither the allocator nor its memory is used again.
pub unsafe fn destroy(allocator: Handle) {
    if allocator > LAST_PREDEFINED && allocator & ON_DEVICE != 0 {
        let block = (allocator & !ON_DEVICE) as *mut u8;
        // SAFETY: `create` took it from a heap.
        unsafe { Heap::of(block).free(block) }
    }
}
