//! Allocators that the user makes from traits.

use super::handle::{DEFAULT_ALLOCATOR, Handle, NULL_ALLOCATOR};
use crate::arch::Device;
use crate::heap::{self, Heap};
use crate::sync::Atomic;

/// An `omp_alloctrait_t`.
#[repr(C)]
pub struct Trait {
    key: u32,
    value: u64,
}
static_assertions::const_assert_eq!(size_of::<Trait>(), 16);

const ALIGNMENT: u32 = 2;
const POOL_SIZE: u32 = 4;
const FALLBACK: u32 = 5;
const FALLBACK_DATA: u32 = 6;
const LAST_KEY: u32 = 14;
const DEFAULT_VALUE: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub enum Fallback {
    Null,
    Abort,
    To(Handle),
}

pub struct Custom {
    pub alignment: usize,
    pub fallback: Fallback,
    /// The bytes that are left in its pool. The count orders no other memory.
    pool: Atomic<u64, Device>,
}

impl Custom {
    /// `None` for a predefined allocator, and for one that was not made on this device.
    ///
    /// # Safety
    /// The allocator is not destroyed while the result is in use.
    pub unsafe fn named(handle: Handle) -> Option<&'static Self> {
        let address = handle as *mut Self;
        // SAFETY: a handle into the heap is from `create`, and lives until it is destroyed.
        Heap::program()
            .contains(address)
            .then(|| unsafe { &*address })
    }

    pub fn charge(&self, bytes: usize) -> bool {
        self.pool
            .update(|left| left.checked_sub(bytes as u64))
            .is_some()
    }

    pub fn refund(&self, bytes: usize) {
        self.pool.add(bytes as u64);
    }

    /// Reads `alignment`, `pool_size` and the fallback. The heap already meets every other trait.
    fn from_traits(traits: &[Trait]) -> Option<Self> {
        let value = |key| {
            let given = traits.iter().rfind(|given| given.key == key);
            given
                .map(|given| given.value)
                .filter(|&value| value != DEFAULT_VALUE)
        };
        let fallback = match value(FALLBACK) {
            None | Some(11) => Fallback::To(DEFAULT_ALLOCATOR),
            Some(12) => Fallback::Null,
            Some(13) => Fallback::Abort,
            Some(14) => Fallback::To(value(FALLBACK_DATA)?),
            Some(_) => return None,
        };
        let alignment = value(ALIGNMENT).unwrap_or(1) as usize;
        let pool = Atomic::new(value(POOL_SIZE).unwrap_or(u64::MAX));
        let known = traits
            .iter()
            .all(|given| (1..=LAST_KEY).contains(&given.key));
        (known && alignment.is_power_of_two()).then_some(Self {
            alignment,
            fallback,
            pool,
        })
    }
}

/// Makes an allocator. Returns the null allocator if the traits make no sense, or the heap is full.
pub fn create(traits: &[Trait]) -> Handle {
    let Some(custom) = Custom::from_traits(traits) else {
        return NULL_ALLOCATOR;
    };
    let block = heap::allocate(size_of::<Custom>()).cast::<Custom>();
    if !block.is_null() {
        // SAFETY: the block is new.
        unsafe { block.write(custom) }
    }
    block as Handle
}

/// # Safety
/// Neither the allocator nor its memory is used again.
pub unsafe fn destroy(allocator: Handle) {
    // SAFETY: the allocator is live, and `create` took it from the heap.
    unsafe {
        if Custom::named(allocator).is_some() {
            heap::free(allocator as *mut u8)
        }
    }
}
