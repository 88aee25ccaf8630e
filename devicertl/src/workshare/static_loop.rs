//! Loops whose iterations are partitioned once, at the start.

use devicertl_abi::schedule::{MODIFIERS, ROUND_THE_GRID};

use super::partition;
use super::range::{Count, Range, count};
use super::schedule::{Kind, Schedule};
use crate::mapping::Rank;
use crate::state::team;
use crate::state::usage::Feature;

/// Where clang's loop keeps its bounds: the whole loop's before the call, and this rank's after.
pub struct Bounds<'a, U> {
    pub has_last: &'a mut i32,
    pub lower: &'a mut U,
    pub upper: &'a mut U,
    pub stride: &'a mut U,
}

/// Narrows `bounds` to this rank's chunks. If the rank has the loop's last iteration, returns that
/// iteration's offset in its chunk.
#[inline(always)]
pub fn narrow<U: Count>(
    bounds: &mut Bounds<U>,
    step: U,
    signed: bool,
    schedule: Schedule,
    rank: Rank,
) -> Option<U> {
    let Some(range) = Range::new(*bounds.lower, *bounds.upper, step, signed) else {
        (*bounds.has_last, *bounds.stride) = (0, step);
        return None;
    };
    let chunk = match schedule.kind {
        Kind::Blocks => partition::blocks(&range, rank),
        _ => partition::chunks(&range, rank, U::truncate(schedule.chunk)),
    };
    *bounds.has_last = chunk.has_last.into();
    (*bounds.lower, *bounds.upper) = (range.value(chunk.start), range.value(chunk.end));
    *bounds.stride = chunk.stride.wrapping_mul(&step);
    let top = U::max_value() >> 1;
    if signed && step == U::one() && range.first <= top && range.value(range.last) < top {
        // These facts let the optimiser use the variable as an index without extending its sign.
        // SAFETY: no chunk starts before the loop, or goes past the variable's limit.
        unsafe {
            core::hint::assert_unchecked(*bounds.lower <= top);
            core::hint::assert_unchecked(*bounds.stride <= top);
        }
    }
    let beyond_start = range.last.wrapping_sub(&chunk.start);
    chunk.has_last.then(|| beyond_start.divide(chunk.stride).1)
}

/// A thread's rank among all that share a worksharing loop with this `schedule`.
#[inline(always)]
pub fn rank_under(schedule: i32, thread: Rank) -> Rank {
    if schedule & !MODIFIERS != ROUND_THE_GRID {
        return thread;
    }
    // So many teams of the largest size can be numbered in 31 bits. Further teams get no work.
    const MOST_TEAMS: u32 = (1 << 31) / crate::arch::MAX_THREADS - 1;
    let team = Rank::in_grid();
    Rank {
        index: team.index.min(MOST_TEAMS) * thread.count + thread.index,
        count: team.count.min(MOST_TEAMS) * thread.count,
    }
}

/// Narrows a loop to this team's chunks.
///
/// In an SPMD kernel clang gives each thread its own copy of the team's `lastprivate` variables,
/// and each thread that is told it has the last iteration writes its copy out. So only one is told:
/// the one that gets that iteration from the default schedule.
#[inline(always)]
pub fn distribute<U: Count>(bounds: &mut Bounds<U>, step: U, signed: bool, schedule: Schedule) {
    let place = narrow(bounds, step, signed, schedule, Rank::in_grid());
    let threads = Rank::in_block();
    if team::is_spmd() && !team::was_generic() {
        let owner = place.map(|place| place.divide(count(threads.count)).1);
        *bounds.has_last = (owner == Some(count(threads.index))).into();
    }
}

/// Calls `chunk` with the start and length of each of this rank's chunks of `0..iterations`.
#[inline(always)]
fn each_chunk<U: Count>(iterations: U, rank: Rank, size: U, mut chunk: impl FnMut(U, U)) {
    let times_size = |number| size.checked_mul(&count(number)).unwrap_or(U::max_value());
    for start in partition::cyclic(iterations, times_size(rank.index), times_size(rank.count)) {
        chunk(start, size.min(iterations - start));
    }
}

/// flang's loop over one level: chunks of `size`, or single iterations if that is 0.
#[inline(always)]
pub fn for_each<U: Count>(iterations: U, rank: Rank, size: U, mut body: impl FnMut(U)) {
    Feature::LoopCallbacks.begin();
    if size <= U::one() {
        return partition::cyclic(iterations, count(rank.index), count(rank.count)).for_each(body);
    }
    each_chunk(iterations, rank, size, |start, length| {
        partition::cyclic(length, U::zero(), U::one()).for_each(|offset| body(start + offset));
    });
}

/// flang's loop over teams and their threads, each level with its chunk size or 0.
#[inline(always)]
pub fn for_each_in_grid<U: Count>(
    iterations: U,
    (team, team_size): (Rank, U),
    (thread, thread_size): (Rank, U),
    mut body: impl FnMut(U),
) {
    Feature::LoopCallbacks.begin();
    let threads: U = count(thread.count);
    let times_threads = |size: U| size.checked_mul(&threads).unwrap_or(U::max_value());
    if team_size.is_zero() && thread_size <= U::one() {
        let index = times_threads(count(team.index)).saturating_add(count(thread.index));
        return partition::cyclic(iterations, index, times_threads(count(team.count)))
            .for_each(body);
    }
    let team_size = if team_size.is_zero() {
        times_threads(thread_size)
    } else {
        team_size
    };
    each_chunk(iterations, team, team_size, |start, length| {
        for_each(length, thread, thread_size, |offset| body(start + offset));
    });
}
