//! The threads that a GPU runs side by side: 32 or 64 *lanes*. AMD calls them a wavefront.
//!
//! A team's last warp may have fewer. Calls that involve other lanes are
//! [collective](crate#collective-calls) over the warp.

use core::mem::MaybeUninit;

use devicertl::arch::{Gpu, Target};
use devicertl::mapping::{self, Rank};
use devicertl::{reduction, sync};

use crate::Plain;

/// This thread's place in its warp, from 0.
#[inline]
pub fn lane() -> usize {
    Rank::in_block().lane().index as usize
}

/// The lanes in this warp.
#[inline]
pub fn size() -> usize {
    Rank::in_block().lane().count as usize
}

/// The lanes in a whole warp of this GPU.
#[inline]
pub fn width() -> usize {
    mapping::warp_width() as usize
}

/// This warp's place in its team, from 0.
#[inline]
pub fn index() -> usize {
    Rank::in_block().warp().index as usize
}

/// Waits for the warp, after which each lane sees what the others wrote.
#[inline]
pub fn barrier() {
    Target::sync_lanes(Rank::in_block().lanes());
}

/// The lanes that pass `true`: bit `n` stands for lane `n`.
#[inline]
pub fn ballot(vote: bool) -> u64 {
    Target::ballot(Rank::in_block().lanes(), vote).0
}

/// Whether any lane passes `true`.
#[inline]
pub fn any(vote: bool) -> bool {
    ballot(vote) != 0
}

/// Whether every lane passes `true`.
#[inline]
pub fn all(vote: bool) -> bool {
    !any(!vote)
}

/// The `value` that lane `from` passes, or this lane's own if the warp has no such lane.
///
/// ```
/// # use devicertl_kernel::warp;
/// # let mine = (1.5, 7);
/// let neighbours = warp::shuffle(mine, warp::lane() ^ 1);
/// let from_above = warp::shuffle(mine, warp::lane() + 1);
/// # assert_eq!([neighbours, from_above], [mine; 2]);
/// ```
///
/// A reference could point into another lane's stack, which no lane can reach:
///
/// ```compile_fail,E0277
/// let local = 1;
/// devicertl_kernel::warp::shuffle(&local, 0);
/// ```
#[inline]
pub fn shuffle<T: Plain>(value: T, from: usize) -> T {
    // SAFETY: any bits make a plain value.
    unsafe { shuffle_unchecked(value, from) }
}

/// [`shuffle`] for any `Copy` type.
///
/// # Safety
/// Every lane makes this same call, and no value refers to a thread's stack.
#[inline]
pub unsafe fn shuffle_unchecked<T: Copy>(value: T, from: usize) -> T {
    let from = if from < size() { from } else { lane() };
    // SAFETY: that lane takes part.
    unsafe { sync::warp::shuffle(Rank::in_block().lanes(), value, from as u32) }
}

/// Combines the lanes' values. Lane 0 gets the result, and the others `None`.
///
/// `combine` should be associative and commutative. The order is the same in every run.
#[inline]
pub fn reduce<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> Option<T> {
    // SAFETY: any bits make a plain value.
    unsafe { reduce_unchecked(value, combine) }
}

/// [`reduce`] for any `Copy` type.
///
/// # Safety
/// Every lane makes this same call, and no value refers to a thread's stack.
#[inline]
pub unsafe fn reduce_unchecked<T: Copy>(value: T, combine: impl Fn(T, T) -> T) -> Option<T> {
    // SAFETY: the caller vouches that every lane is here.
    unsafe { reduction::warp(Rank::in_block().lane(), value, combine) }
}

/// For each of the first `count` lanes, the values of the lanes up to it, combined in order.
///
/// # Safety
/// Every lane makes this same call, and those lanes pass values that any of them may use.
#[inline]
pub(crate) unsafe fn scan<T: Copy>(
    mut value: MaybeUninit<T>,
    count: usize,
    combine: impl Fn(T, T) -> T,
) -> MaybeUninit<T> {
    let mut distance = 1;
    while distance < count {
        // SAFETY: any bits make a `MaybeUninit`.
        let earlier = unsafe { shuffle_unchecked(value, lane().wrapping_sub(distance)) };
        if (distance..count).contains(&lane()) {
            // SAFETY: both come from the first `count` lanes.
            value =
                MaybeUninit::new(unsafe { combine(earlier.assume_init(), value.assume_init()) });
        }
        distance *= 2;
    }
    value
}
