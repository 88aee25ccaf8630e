//! Kernels and their parallel regions.

mod invoke;
pub mod kernel;
pub mod region;
pub mod workers;

pub use invoke::Body;

use crate::state::team;
use crate::tasking;

/// OpenMP's barrier: the region's threads arrive, and their tasks complete.
pub fn barrier() {
    tasking::wait_for_children();
    team::barrier();
}
