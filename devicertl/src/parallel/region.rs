//! Parallel regions.

use super::Body;
use super::workers::{self, Wrapper};
use crate::arch::{Gpu, Target};
use crate::debug::stop;
use crate::mapping;
use crate::state::icv::Icvs;
use crate::state::{frame, team};
use crate::{tasking, workshare};

/// The threads that an outermost region gets, or [`team::ALL`].
#[inline(always)]
fn limit(requested: Option<u32>) -> u32 {
    let icvs = Icvs::current();
    match requested.unwrap_or(icvs.threads) {
        _ if icvs.max_active_levels == 0 => 1,
        threads if threads >= team::capacity() => team::ALL,
        threads => threads,
    }
}

/// Stops the kernel if a region that is about to start cannot have the threads that it asks for.
pub fn insist_on(requested: Option<u32>) {
    let available = if team::is_in_region() {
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

/// Called by one thread, while the others wait or have not begun.
#[inline(always)]
fn open(limit: u32) {
    frame::bequeath();
    team::open_region(limit);
    workshare::dispatch::reset();
}

/// Called by each thread of the outermost region, before its body.
#[inline(always)]
pub fn join() {
    team::join_region();
    workshare::dispatch::join();
}

/// Runs `body` as a parallel region. It is called from one place, so it is inlined once.
///
/// # Safety
/// In a generic kernel, `wrapper` runs `body` on the shared arguments.
#[inline(always)]
pub unsafe fn run(requested: Option<u32>, body: Body, wrapper: Option<Wrapper>) {
    let is_nested = team::is_in_region();
    let is_spmd = team::mode().is_spmd();
    if is_nested {
        team::nest();
    } else if is_spmd {
        let limit = limit(requested);
        // Every thread has read that no region is open before thread 0 opens one.
        Target::aligned_barrier();
        if mapping::thread() == 0 {
            open(limit);
        }
        // The region is open before any thread runs it.
        Target::aligned_barrier();
        // SAFETY: thread 0 has just opened it.
        unsafe { team::assume_open(limit) };
        join();
    } else {
        let limit = limit(requested);
        // flang gives no wrapper, and leaves what its regions share on the main thread's stack.
        if let Some(wrapper) = wrapper.filter(|_| limit != 1 && team::generic_workers() > 0) {
            open(limit);
            workers::run(wrapper, body.arguments());
            return team::close_region();
        }
        open(1);
        join();
    }

    let seat = team::seat();
    if team::region_fills_block() || seat.index < seat.count {
        body.call(seat.index);
        tasking::end_implicit_task();
    }

    if is_nested {
        team::unnest();
    } else if is_spmd {
        // OpenMP's barrier at the end of the region.
        Target::aligned_barrier();
        if mapping::thread() == 0 {
            team::close_region();
        }
        // The region is closed before any thread goes on.
        Target::aligned_barrier();
        // SAFETY: thread 0 has just closed it.
        unsafe { team::assume_closed() };
    } else {
        team::close_region();
    }
}
