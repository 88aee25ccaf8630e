//! Repairs that only flang's code needs.

mod building;
pub mod captures;
pub mod complex_calls;
pub mod critical_locks;
pub mod debug_info;
pub mod dependence_lists;
mod flatten;
pub mod heap;
mod libraries;
mod locals;
pub mod lone_regions;
pub mod maths;
pub mod own_sharing;
pub mod regions;
pub mod task_routines;
pub mod taskloop_arrays;
pub mod temporaries;
