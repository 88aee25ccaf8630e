//! The threads that share fast memory and can wait for each other. CUDA calls them a block.
//!
//! Calls that involve other threads are [collective](crate#collective-calls) over the team.

use core::mem::MaybeUninit;
use core::ops::Range;

use devicertl::arch::{Gpu, Scope, Target, Team};
use devicertl::mapping::{self, Rank};
use devicertl::reduction;

pub use crate::cell::Cell;
use crate::dimensions::xyz;
use crate::exchange::through_slots;
use crate::{Indices, Plain, warp};

/// This thread's place in its team, from 0.
#[inline]
pub fn thread() -> usize {
    mapping::thread() as usize
}

/// The threads in the team.
#[inline]
pub fn size() -> usize {
    mapping::threads() as usize
}

/// This team's place in the grid, from 0.
#[inline]
pub fn index() -> usize {
    mapping::team() as usize
}

/// [`thread`] along each axis. Threads are numbered along x first, and so are teams.
#[inline]
pub fn thread_xyz() -> [usize; 3] {
    xyz(Target::thread_id)
}

/// [`size`] along each axis.
#[inline]
pub fn size_xyz() -> [usize; 3] {
    xyz(Target::thread_count)
}

/// [`index`] along each axis.
#[inline]
pub fn index_xyz() -> [usize; 3] {
    xyz(Target::team_id)
}

/// This thread's part of a loop that the team shares, like OpenMP's `for nowait`.
#[inline]
pub fn indices(range: Range<usize>) -> Indices {
    Indices::partitioned(range, Rank::in_block())
}

/// Waits for the team, after which each thread sees what the others wrote.
#[inline]
pub fn barrier() {
    Target::barrier();
}

/// Every thread of the team sees this thread's accesses before the call ahead of those after it.
#[inline]
pub fn fence() {
    Team::fence();
}

/// Gives every thread the value that thread 0 passes. What the others pass does not matter, so it
/// can spread the result of [`reduce`]:
///
/// ```
/// # use devicertl_kernel::team;
/// # let mine = 2.5_f32;
/// let largest = team::broadcast(team::reduce(mine, f32::max).unwrap_or_default());
/// # assert_eq!(largest, mine);
/// ```
#[inline]
pub fn broadcast<T: Plain>(value: T) -> T {
    // On the host every thread is a team of one, and all of them would share the slots.
    if size() == 1 {
        return value;
    }
    // SAFETY: the bytes are initialised whatever the other threads did, and any make a plain value.
    unsafe { through_slots(value, (thread() == 0).then_some(0), 0).assume_init() }
}

/// Combines the threads' values. Thread 0 gets the result, and the others `None`.
///
/// `combine` should be associative and commutative. The order is the same in every run.
///
/// ```
/// # use devicertl_kernel::team;
/// # let score = 0.5_f32;
/// let best = team::reduce((score, team::thread()), |a, b| if b.0 > a.0 { b } else { a });
/// # assert_eq!(best, Some((0.5, 0)));
/// ```
#[inline]
pub fn reduce<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> Option<T> {
    // SAFETY: any bits make a plain value.
    unsafe { reduce_unchecked(value, combine) }
}

/// [`reduce`] for any `Copy` type.
///
/// # Safety
/// Every thread makes this same call, and no value refers to a thread's stack.
#[inline]
pub unsafe fn reduce_unchecked<T: Copy>(value: T, combine: impl Fn(T, T) -> T) -> Option<T> {
    // SAFETY: the caller vouches that every thread is here.
    unsafe { reduction::team(Rank::in_block(), mapping::threads(), value, combine) }
}

/// The values of threads 0 up to and including this one, combined in that order.
///
/// `combine` should be associative.
///
/// ```
/// # use devicertl_kernel::team;
/// # let wanted = 3;
/// let end = team::scan(wanted, |a, b| a + b);
/// let my_places = end - wanted..end;
/// # assert_eq!(my_places, 0..3);
/// ```
#[inline]
pub fn scan<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    // SAFETY: any bits make a plain value.
    unsafe { scan_unchecked(value, combine) }
}

/// [`scan`] for any `Copy` type.
///
/// # Safety
/// Every thread makes this same call, and no value refers to a thread's stack.
#[inline]
pub unsafe fn scan_unchecked<T: Copy>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let (warp, warps) = (warp::index(), Rank::in_block().warp().count as usize);
    // SAFETY: every lane passes a value, so every lane gets one.
    let in_warp =
        unsafe { warp::scan(MaybeUninit::new(value), warp::size(), &combine).assume_init() };
    if warps == 1 {
        return in_warp;
    }
    let is_last_lane = warp::lane() + 1 == warp::size();
    let mut totals = through_slots(in_warp, is_last_lane.then_some(warp), thread());
    if warp == 0 {
        // SAFETY: this warp is whole, and its first lanes have each warp's total.
        totals = unsafe { warp::scan(totals, warps, &combine) };
    }
    let before = through_slots(
        totals,
        (thread() < warps).then_some(thread()),
        warp.saturating_sub(1),
    );
    match warp {
        0 => in_warp,
        // SAFETY: the slot of the warp before this one was written.
        _ => combine(unsafe { before.assume_init().assume_init() }, in_warp),
    }
}
