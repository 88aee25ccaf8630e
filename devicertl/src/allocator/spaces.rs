//! Memory spaces. Each has one resource, the heap, which only this device can reach.

use super::handle::{DEFAULT_ALLOCATOR, Handle, NULL_ALLOCATOR};
use crate::environment::DEVICE;

/// An `omp_memspace_handle_t`.
pub type Space = u64;

pub const NULL_SPACE: Space = 0;
/// `omp_cgroup_mem_space`.
pub const TEAM_SHARED_SPACE: Space = 5;
pub const DEFAULT_SPACE: Space = 99;

/// The part of `space` that all of `devices` can reach.
pub fn reachable_by(devices: &[i32], space: Space) -> Space {
    let only_this =
        !devices.is_empty() && devices.iter().all(|&device| device == DEVICE.device_number);
    if only_this { space } else { NULL_SPACE }
}

/// The predefined allocator of `space`.
pub fn allocator_of(space: Space) -> Handle {
    match space {
        NULL_SPACE => NULL_ALLOCATOR,
        // Large capacity, constant, high bandwidth and low latency are listed in the same order.
        1..=4 => space + 1,
        _ => DEFAULT_ALLOCATOR,
    }
}

pub fn resource_count(space: Space) -> i32 {
    (space != NULL_SPACE).into()
}

pub fn subspace(space: Space, resources: &[i32]) -> Space {
    if !resources.is_empty() && resources.iter().all(|&resource| resource == 0) {
        space
    } else {
        NULL_SPACE
    }
}
