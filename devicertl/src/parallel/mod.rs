//! Kernels and their parallel regions.

mod invoke;
pub mod kernel;
pub mod region;
pub mod workers;

pub use invoke::Body;

use crate::state::team::Region;
use crate::tasking;

/// OpenMP's barrier: the region's threads arrive, and their tasks complete.
#[inline(always)]
pub fn barrier(region: Region) {
    tasking::wait_for_children();
    region.barrier();
}
