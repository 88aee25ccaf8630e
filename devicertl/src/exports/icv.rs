//! Reading and setting the internal control variables.

use crate::state::icv::{MAX_TEAMS, SUPPORTED_ACTIVE_LEVELS, TEAMS_THREAD_LIMIT};
use crate::state::task_state;

export! {
    fn omp_get_max_threads() -> u32 { task_state::icvs().max_threads() }
    fn omp_set_num_threads(threads: i32) { task_state::update_icvs(|icvs| icvs.threads = threads.max(1) as u32) }

    fn omp_get_dynamic() -> i32 { task_state::icvs().dynamic.into() }
    fn omp_set_dynamic(dynamic: i32) { task_state::update_icvs(|icvs| icvs.dynamic = dynamic != 0) }

    fn omp_get_supported_active_levels() -> i32 { SUPPORTED_ACTIVE_LEVELS }
    fn omp_get_max_active_levels() -> i32 { task_state::icvs().max_active_levels }
    fn omp_set_max_active_levels(levels: i32) {
        task_state::update_icvs(|icvs| icvs.max_active_levels = levels.clamp(0, SUPPORTED_ACTIVE_LEVELS));
    }

    fn omp_get_nested() -> i32 { (task_state::icvs().max_active_levels > 1).into() }
    fn omp_set_nested(nested: i32) {
        let current = task_state::icvs().max_active_levels;
        omp_set_max_active_levels(if nested != 0 { SUPPORTED_ACTIVE_LEVELS } else { current.min(1) });
    }

    fn omp_get_schedule(kind: *mut u32, chunk: *mut i32) { (*kind, *chunk) = task_state::icvs().schedule }
    fn omp_set_schedule(kind: u32, chunk: i32) { task_state::update_icvs(|icvs| icvs.schedule = (kind, chunk.max(0))) }

    fn omp_get_default_device() -> i32 { task_state::icvs().default_device() }
    fn omp_set_default_device(device: i32) { task_state::update_icvs(|icvs| icvs.default_device = Some(device)) }

    fn omp_get_default_allocator() -> u64 { task_state::icvs().allocator }
    fn omp_set_default_allocator(allocator: u64) { task_state::update_icvs(|icvs| icvs.allocator = allocator) }

    fn omp_get_max_teams() -> i32 { MAX_TEAMS.load() }
    fn omp_set_num_teams(teams: i32) { MAX_TEAMS.store(teams.max(1)) }

    fn omp_get_teams_thread_limit() -> i32 { TEAMS_THREAD_LIMIT.load() }
    fn omp_set_teams_thread_limit(threads: i32) { TEAMS_THREAD_LIMIT.store(threads.max(1)) }

    /// Only an environment variable could raise it, and the host passes none to the device.
    fn omp_get_max_task_priority() -> i32 { 0 }

    /// `cancel-var` is false for the same reason, and OpenMP then requires that `cancel` is
    /// ignored.
    fn omp_get_cancellation() -> i32 { 0 }
    fn __kmpc_cancel(_: super::Location, _: super::Region, _construct: i32) -> i32 { 0 }
    fn __kmpc_cancellationpoint(_: super::Location, _: super::Region, _construct: i32) -> i32 { 0 }
}
