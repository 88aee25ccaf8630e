//! Fortran's spellings: a trailing underscore, and every argument by reference.
//!
//! `omp_lib` uses them for its memory routines, and a program that declares a routine `external`
//! uses them too: the common ones are here.

use super::device::*;
use super::icv::*;
use super::memory::*;
use super::parallel::*;
use super::sync::*;
use crate::allocator::Trait;

/// Forwards each to its C routine, which gets the values after the `=` signs.
macro_rules! forward {
    ($($fortran:ident = $c:ident($($name:ident: $type:ty = $value:expr),*) $(-> $result:ty)?;)*) => {
        export! {$(
            fn $fortran($($name: $type),*) $(-> $result)? { $c($($value),*) $(as $result)? }
        )*}
    };
}

// `omp_lib` gives these functions no type, so flang takes the result for a `real` and converts it.
forward! {
    omp_get_device_allocator_ = omp_get_device_allocator(device: &i32 = *device, space: &u64 = *space) -> f32;
    omp_get_device_memspace_ = omp_get_device_memspace(device: &i32 = *device, space: &u64 = *space) -> f32;
    omp_get_device_and_host_allocator_ =
        omp_get_device_and_host_allocator(device: &i32 = *device, space: &u64 = *space) -> f32;
    omp_get_device_and_host_memspace_ =
        omp_get_device_and_host_memspace(device: &i32 = *device, space: &u64 = *space) -> f32;
    omp_get_devices_allocator_ =
        omp_get_devices_allocator(count: &i32 = *count, list: *const i32 = list, space: &u64 = *space) -> f32;
    omp_get_devices_memspace_ =
        omp_get_devices_memspace(count: &i32 = *count, list: *const i32 = list, space: &u64 = *space) -> f32;
    omp_get_devices_and_host_allocator_ =
        omp_get_devices_and_host_allocator(count: &i32 = *count, list: *const i32 = list, space: &u64 = *space) -> f32;
    omp_get_devices_and_host_memspace_ =
        omp_get_devices_and_host_memspace(count: &i32 = *count, list: *const i32 = list, space: &u64 = *space) -> f32;
    omp_get_devices_all_allocator_ = omp_get_devices_all_allocator(space: &u64 = *space) -> f32;
    omp_get_devices_all_memspace_ = omp_get_devices_all_memspace(space: &u64 = *space) -> f32;
    omp_get_memspace_num_resources_ = omp_get_memspace_num_resources(space: &u64 = *space) -> f32;
    omp_get_submemspace_ = omp_get_submemspace(space: &u64 = *space, count: &i32 = *count, list: *const i32 = list) -> f32;
}

forward! {
    omp_init_allocator_ = omp_init_allocator(space: &u64 = *space, count: &i32 = *count, list: *const Trait = list) -> u64;
    omp_get_thread_num_ = omp_get_thread_num() -> u32;
    omp_get_num_threads_ = omp_get_num_threads() -> u32;
    omp_get_max_threads_ = omp_get_max_threads() -> u32;
    omp_set_num_threads_ = omp_set_num_threads(threads: &i32 = *threads);
    omp_get_thread_limit_ = omp_get_thread_limit() -> u32;
    omp_get_team_num_ = omp_get_team_num() -> u32;
    omp_get_num_teams_ = omp_get_num_teams() -> u32;
    omp_get_level_ = omp_get_level() -> u32;
    omp_get_active_level_ = omp_get_active_level() -> u32;
    omp_in_parallel_ = omp_in_parallel() -> u32;
    omp_get_ancestor_thread_num_ = omp_get_ancestor_thread_num(level: &i32 = *level) -> i32;
    omp_get_team_size_ = omp_get_team_size(level: &i32 = *level) -> i32;
    omp_is_initial_device_ = omp_is_initial_device() -> i32;
    omp_get_device_num_ = omp_get_device_num() -> i32;
    omp_get_num_devices_ = omp_get_num_devices() -> i32;
    omp_get_num_procs_ = omp_get_num_procs() -> i32;
    omp_get_wtime_ = omp_get_wtime() -> f64;
    omp_get_wtick_ = omp_get_wtick() -> f64;
    omp_init_lock_ = omp_init_lock(lock: *mut u32 = lock);
    omp_destroy_lock_ = omp_destroy_lock(lock: *mut u32 = lock);
    omp_set_lock_ = omp_set_lock(lock: *mut u32 = lock);
    omp_test_lock_ = omp_test_lock(lock: *mut u32 = lock) -> i32;
    omp_unset_lock_ = omp_unset_lock(lock: *mut u32 = lock);
}
