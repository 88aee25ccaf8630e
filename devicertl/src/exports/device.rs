//! The device, its clock and its link to the host.

use core::ffi::{c_char, c_void};

use crate::arch::{Gpu, Target};
use crate::environment::{DEVICE, device_function, seconds_per_tick};

const INVALID_DEVICE: i32 = -2;

export! {
    fn omp_is_initial_device() -> i32 { 0 }
    fn omp_get_device_num() -> i32 { DEVICE.device_number }
    fn omp_get_num_devices() -> i32 { DEVICE.device_count }
    fn omp_get_initial_device() -> i32 { DEVICE.device_count }
    fn omp_get_num_procs() -> i32 { DEVICE.resident_warps.max(1) as i32 }

    /// The host does not tell a device any unique identifiers, so these two find none.
    fn omp_get_device_from_uid(_: *const c_char) -> i32 { INVALID_DEVICE }
    fn omp_get_uid_from_device(_: i32) -> *const c_char { core::ptr::null() }

    fn omp_get_wtick() -> f64 { seconds_per_tick() }
    fn omp_get_wtime() -> f64 { Target::clock() as f64 * seconds_per_tick() }

    fn __llvm_omp_indirect_call_lookup(function: *const c_void) -> *const c_void {
        device_function(function as usize) as *const c_void
    }

    fn __llvm_omp_host_call(function: *const c_void, data: *const c_void, bytes: usize) -> u64 {
        Target::host_call(function, data, bytes)
    }
}
