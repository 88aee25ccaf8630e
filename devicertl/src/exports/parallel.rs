//! Parallel regions, and a thread's rank in them.

use core::ffi::c_void;

use super::{Location, Region};
use crate::mapping;
use crate::parallel::workers::{self, Wrapper};
use crate::parallel::{Body, region};
use crate::state::team;

type Arguments = *mut *mut c_void;

/// A `num_threads` clause, which is -1 if there is none.
fn requested(threads: i32) -> Option<u32> {
    (threads > 0).then_some(threads as u32)
}

export! { inline:
    fn __kmpc_parallel_60(
        _: Location, _: Region, condition: i32, threads: i32, _proc_bind: i32,
        body: *const c_void, wrapper: Wrapper, arguments: Arguments, count: usize, strict: i32,
    ) {
        let threads = if condition == 0 { Some(1) } else { requested(threads) };
        if strict != 0 {
            region::insist_on(threads);
        }
        region::run(threads, Body::new(body, arguments, count), (!wrapper.is_null()).then_some(wrapper));
    }

    fn __kmpc_parallel_spmd(location: Location, threads: i32, body: *const c_void, arguments: Arguments, count: usize) {
        __kmpc_parallel_60(location, Region::CURRENT, 1, threads, -1, body, core::ptr::null(), arguments, count, 0);
    }
}

export! {
    fn __kmpc_begin_sharing_variables(room: *mut Arguments, count: usize) {
        room.write(workers::begin_sharing(count));
    }

    fn __kmpc_get_shared_variables(arguments: *mut Arguments) {
        arguments.write(workers::shared_arguments());
    }

    fn __kmpc_end_sharing_variables() {
        workers::end_sharing(workers::shared_arguments());
    }

    /// The host has applied the clause, when it launched the kernel.
    fn __kmpc_push_num_teams(_: Location, _: Region, _teams: i32, _thread_limit: i32) {}

    /// A GPU has no places, and the clause is ignored while `bind-var` is false.
    fn __kmpc_push_proc_bind(_: Location, _: Region, _policy: i32) {}

    fn __kmpc_global_thread_num(_: Location) -> Region { Region::CURRENT }
    fn __kmpc_parallel_level(_: Location, _: Region) -> u16 { team::level() as u16 }

    fn omp_get_thread_num() -> u32 { team::rank().index }
    fn omp_get_num_threads() -> u32 { team::rank().count }
    fn omp_get_thread_limit() -> u32 { team::capacity() }
    fn omp_get_team_num() -> u32 { mapping::team() }
    fn omp_get_num_teams() -> u32 { mapping::teams() }
    fn omp_get_level() -> u32 { team::level() }
    fn omp_get_active_level() -> u32 { team::is_active().into() }
    fn omp_in_parallel() -> u32 { team::is_active().into() }

    fn omp_get_ancestor_thread_num(level: i32) -> i32 {
        team::rank_at(level).map_or(-1, |rank| rank.index as i32)
    }

    fn omp_get_team_size(level: i32) -> i32 {
        team::rank_at(level).map_or(-1, |rank| rank.count as i32)
    }
}
