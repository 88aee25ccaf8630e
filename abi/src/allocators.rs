//! Allocators' traits: `omp.h`'s numbers, and how the host library passes them to a device.

/// An `omp_alloctrait_t`.
#[repr(C)]
pub struct Trait {
    /// One of [`key`].
    pub key: u32,
    /// A number, a handle, one of [`fallback`], or [`DEFAULT_VALUE`].
    pub value: u64,
}
static_assertions::const_assert_eq!(size_of::<Trait>(), 16);

/// `omp_atv_default`.
pub const DEFAULT_VALUE: u64 = u64::MAX;

/// The values of `omp_alloctrait_key_t`.
pub mod key {
    /// `omp_atk_alignment`.
    pub const ALIGNMENT: u32 = 2;
    /// `omp_atk_pool_size`.
    pub const POOL_SIZE: u32 = 4;
    /// `omp_atk_fallback`.
    pub const FALLBACK: u32 = 5;
    /// `omp_atk_fb_data`.
    pub const FALLBACK_DATA: u32 = 6;
    /// The largest key.
    pub const LAST: u32 = 14;
}

/// The values of the `fallback` trait.
pub mod fallback {
    /// `omp_atv_default_mem_fb`.
    pub const DEFAULT_MEMORY: u64 = 11;
    /// `omp_atv_null_fb`.
    pub const NULL: u64 = 12;
    /// `omp_atv_abort_fb`.
    pub const ABORT: u64 = 13;
    /// `omp_atv_allocator_fb`.
    pub const ALLOCATOR: u64 = 14;
}

/// The slots of the table [`symbols::HOST_ALLOCATORS`](crate::symbols::HOST_ALLOCATORS).
pub const HOST_ALLOCATORS: usize = 256;

/// The traits that matter on a device, of an allocator that `omp_init_allocator` made.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
pub struct HostAllocator {
    /// The handle by which the program names it, or 0 in a free slot.
    pub handle: u64,
    /// A power of two.
    pub alignment: u64,
    /// The bytes that are left in its pool, which the device counts down. No limit is `u64::MAX`.
    pub pool: u64,
    /// One of [`fallback`].
    pub fallback: u64,
    /// The handle of the allocator for [`fallback::ALLOCATOR`].
    pub fallback_allocator: u64,
}

impl HostAllocator {
    /// Reads `traits`, unless they make no sense. A device's heap meets every trait that is not here.
    pub fn from_traits(handle: u64, traits: &[Trait]) -> Option<Self> {
        let value = |key, default| {
            let given = traits.iter().rfind(|given| given.key == key);
            let given = given.filter(|given| given.value != DEFAULT_VALUE);
            given.map_or(default, |given| given.value)
        };
        let allocator = Self {
            handle,
            alignment: value(key::ALIGNMENT, 1),
            pool: value(key::POOL_SIZE, u64::MAX),
            fallback: value(key::FALLBACK, fallback::DEFAULT_MEMORY),
            fallback_allocator: value(key::FALLBACK_DATA, 0),
        };
        let has_fallback = match allocator.fallback {
            fallback::ALLOCATOR => allocator.fallback_allocator != 0,
            other => (fallback::DEFAULT_MEMORY..=fallback::ABORT).contains(&other),
        };
        let mut keys = traits.iter().map(|given| given.key);
        let are_known = keys.all(|key| (1..=key::LAST).contains(&key));
        (has_fallback && are_known && allocator.alignment.is_power_of_two()).then_some(allocator)
    }
}
