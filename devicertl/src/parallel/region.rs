//! Parallel regions.

use super::Body;
use super::workers::{self, Wrapper};
use crate::arch::{Gpu, Target};
use crate::debug::stop;
use crate::mapping::{self, per_file};
use crate::state::task_state;
use crate::state::team::{self, Region};
use crate::state::usage::Feature;
use crate::{tasking, workshare};

/// The threads that an outermost region gets, or [`team::ALL`].
#[inline(always)]
fn limit(requested: Option<u32>) -> u32 {
    let icvs = task_state::icvs();
    match requested.unwrap_or(icvs.threads) {
        _ if icvs.max_active_levels == 0 => 1,
        threads if threads >= team::capacity() => team::ALL,
        threads => threads,
    }
}

/// Stops the kernel if a region that is about to start cannot have the threads that it asks for.
pub fn insist_on(requested: Option<u32>) {
    let available = if team::level() > 0 {
        1
    } else {
        team::capacity()
    };
    if let Some(threads) = requested.filter(|&threads| threads > available) {
        stop!(
            "num_threads(strict: %lu) cannot be met: %lu are available",
            threads,
            available
        );
    }
}

/// Called by one thread, before a barrier. No thread reads these outside a region.
#[inline(always)]
fn prepare(limit: u32) {
    task_state::let_region_inherit();
    team::limit_region(limit);
    workshare::dispatch::reset();
}

/// Runs `body` as a parallel region. It is called from one place, so it is inlined once.
///
/// # Safety
/// In a generic kernel, `wrapper` runs `body` on the shared arguments.
#[inline(always)]
pub unsafe fn run(requested: Option<u32>, body: Body, wrapper: Option<Wrapper>) {
    let is_nested = (team::may_nest() || Feature::Tasks.is_used()) && team::level() > 0;
    let is_spmd = team::is_spmd();
    let (mut region, mut takes_part) = (Region::CURRENT, true);
    let mut outside = None;
    if is_nested {
        outside = Some(team::nest());
    } else if is_spmd {
        let limit = limit(requested);
        if mapping::thread() == 0 {
            prepare(limit);
        }
        // The region is prepared before any thread runs it.
        Target::aligned_barrier();
        takes_part = team::join_region(limit != team::ALL);
        if limit == team::ALL {
            region = Region::WHOLE_BLOCK;
        }
    } else {
        let limit = limit(requested);
        let has_workers = team::generic_workers() > 0 && per_file::file_has_kernel();
        // flang gives no wrapper, and leaves what its regions share on the main thread's stack.
        if let Some(wrapper) = wrapper.filter(|_| limit != 1 && has_workers) {
            prepare(limit);
            return workers::run(wrapper, limit != team::ALL, body.arguments());
        }
        prepare(1);
        team::join_region(true);
    }

    if takes_part {
        body.call(region);
        tasking::end_implicit_task();
    }

    if let Some(outside) = outside {
        return team::unnest(outside);
    }
    team::enter_body();
    if is_spmd {
        // OpenMP's barrier at the end of the region.
        Target::aligned_barrier();
    }
}
