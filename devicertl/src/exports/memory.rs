//! Globalized variables, allocators and memory spaces.

use super::{Region, slice};
use crate::allocator::groupprivate::Block;
use crate::allocator::spaces::{self, NULL_SPACE, Space};
use crate::allocator::{self, Handle, NULL_ALLOCATOR, Trait};
use crate::heap;
use crate::state::globalized;

export! {
    #[inline(never)]
    fn __kmpc_alloc_shared(bytes: usize) -> *mut u8 { globalized::push(bytes) }
    #[inline(never)]
    fn __kmpc_free_shared(block: *mut u8, bytes: usize) { globalized::pop(block, bytes) }

    /// For the `allocate` directive and clause, whose code does not check for null.
    fn __kmpc_aligned_alloc(_: Region, alignment: usize, bytes: usize, allocator: *const u8) -> *mut u8 {
        let memory = allocator::allocate(alignment, bytes.max(1), allocator as Handle);
        if memory.is_null() { heap::exhausted(bytes) } else { memory }
    }
    fn __kmpc_alloc(region: Region, bytes: usize, allocator: *const u8) -> *mut u8 {
        __kmpc_aligned_alloc(region, 1, bytes, allocator)
    }
    fn __kmpc_free(_: Region, memory: *mut u8, _allocator: *const u8) { allocator::free(memory) }

    fn omp_alloc(bytes: usize, from: Handle) -> *mut u8 { allocator::allocate(1, bytes, from) }
    fn omp_aligned_alloc(alignment: usize, bytes: usize, from: Handle) -> *mut u8 { allocator::allocate(alignment, bytes, from) }
    fn omp_calloc(count: usize, size: usize, from: Handle) -> *mut u8 { allocator::allocate_zeroed(1, count, size, from) }
    fn omp_aligned_calloc(alignment: usize, count: usize, size: usize, from: Handle) -> *mut u8 {
        allocator::allocate_zeroed(alignment, count, size, from)
    }
    fn omp_realloc(old: *mut u8, bytes: usize, from: Handle, _old_from: Handle) -> *mut u8 { allocator::reallocate(old, bytes, from) }
    fn omp_free(memory: *mut u8, _from: Handle) { allocator::free(memory) }

    fn omp_init_allocator(_: Space, count: i32, traits: *const Trait) -> Handle { allocator::create(slice(traits, count)) }
    fn omp_destroy_allocator(allocator: Handle) { allocator::destroy(allocator) }

    fn omp_get_dyn_gprivate_ptr(offset: usize, _group: i32) -> *mut u8 { Block::of_this_team().at(offset) }
    fn omp_get_dyn_gprivate_nofb_ptr(offset: usize, _group: i32) -> *mut u8 { Block::of_this_team().team_shared_at(offset) }
    fn omp_get_dyn_gprivate_size(_group: i32) -> usize { Block::of_this_team().bytes }
    fn omp_get_dyn_gprivate_memspace(_group: i32) -> Space { Block::of_this_team().space }

    fn omp_get_memspace_num_resources(space: Space) -> i32 { spaces::resource_count(space) }
    fn omp_get_submemspace(space: Space, count: i32, resources: *const i32) -> Space {
        spaces::subspace(space, slice(resources, count))
    }

    fn omp_get_device_memspace(device: i32, space: Space) -> Space { spaces::reachable_by(&[device], space) }
    fn omp_get_devices_memspace(count: i32, devices: *const i32, space: Space) -> Space {
        spaces::reachable_by(slice(devices, count), space)
    }
    fn omp_get_device_allocator(device: i32, space: Space) -> Handle {
        spaces::allocator_of(omp_get_device_memspace(device, space))
    }
    fn omp_get_devices_allocator(count: i32, devices: *const i32, space: Space) -> Handle {
        spaces::allocator_of(omp_get_devices_memspace(count, devices, space))
    }

    /// The host cannot reach the device heap, so no space or allocator serves both.
    fn omp_get_device_and_host_memspace(_device: i32, _: Space) -> Space { NULL_SPACE }
    fn omp_get_devices_and_host_memspace(_count: i32, _devices: *const i32, _: Space) -> Space { NULL_SPACE }
    fn omp_get_devices_all_memspace(_: Space) -> Space { NULL_SPACE }
    fn omp_get_device_and_host_allocator(_device: i32, _: Space) -> Handle { NULL_ALLOCATOR }
    fn omp_get_devices_and_host_allocator(_count: i32, _devices: *const i32, _: Space) -> Handle { NULL_ALLOCATOR }
    fn omp_get_devices_all_allocator(_: Space) -> Handle { NULL_ALLOCATOR }
}
