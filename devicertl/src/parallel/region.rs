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

/// The number of threads that an outermost region gets, or [`team::ALL`].
#[inline(always)]
fn limit(requested: Option<u32>) -> u32 {
    let icvs = task_state::icvs();
    match requested.unwrap_or(icvs.threads) {
        _ if icvs.max_active_levels == 0 => 1,
        threads if threads >= team::capacity() => team::ALL,
        threads => threads,
    }
}

/// For `num_threads(strict: n)`: stops the kernel if the next region cannot have `n` threads.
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

/// Initialises the state of an outermost region.
///
/// # Safety
/// One thread calls it while no region is open, and a barrier follows before any other joins.
#[inline(always)]
unsafe fn prepare(limit: u32) {
    // SAFETY: no thread reads these variables outside a region.
    unsafe {
        task_state::let_region_inherit();
        team::limit_region(limit);
        workshare::dispatch::reset();
    }
}

/// Runs `body` as a parallel region. There is one call of `body` here, so it is inlined once.
///
/// # Safety
/// Every thread that runs the enclosing code calls it. In a generic kernel, `wrapper`
/// runs `body` on the shared arguments.
#[inline(always)]
pub unsafe fn run(requested: Option<u32>, body: Body, wrapper: Option<Wrapper>) {
    if per_file::file_has_kernel() && !per_file::runs_own_kernel() {
        stop!(
            "a kernel reached a parallel region in another source file that has kernels too; \
             compile and link with -foffload-lto, or with `devicertl cc`"
        );
    }
    // openmp-opt says that regions do not nest even if they do through a task or a loop's callback.
    let is_unseen = || Feature::Tasks.is_used() || Feature::LoopCallbacks.is_used();
    let is_nested = (team::may_nest() || is_unseen()) && team::level() > 0;
    let is_spmd = team::is_spmd();
    let (mut region, mut takes_part) = (Region::CURRENT, true);
    let mut outside = None;
    if is_nested {
        outside = Some(team::nest());
    } else if is_spmd {
        let limit = limit(requested);
        if mapping::thread() == 0 {
            // SAFETY: only thread 0 is here, and the barrier follows.
            unsafe { prepare(limit) }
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
        // flang gives no wrapper, and leaves a region's shared variables on the main thread's
        // stack, which workers cannot reach. The main thread runs such a region alone.
        if let Some(wrapper) = wrapper.filter(|_| limit != 1 && has_workers) {
            // SAFETY: this is the main thread, and the workers wait at their barrier.
            return unsafe {
                prepare(limit);
                workers::run(wrapper, limit != team::ALL, body.arguments())
            };
        }
        // SAFETY: this is the main thread, and no other joins.
        unsafe { prepare(1) };
        team::join_region(true);
    }

    if takes_part {
        body.call(region);
        // SAFETY: this thread has run its part of the region.
        unsafe { tasking::end_implicit_task() }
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
