//! Loops whose iterations wait for others: `ordered(n)` with `doacross` or `depend` clauses.
//!
//! The region's threads share a bit for each iteration, on the heap.

use crate::arch::{Gpu, Scope, Target, Team};
use crate::heap;
use crate::mapping::Rank;
use crate::mapping::storage::team_cell;
use crate::state::team;
use crate::sync::{Atomic, wait_nearby};

/// One loop of the nest. clang counts its iterations from 0, and names them by that count.
#[repr(C)]
pub struct Dimension {
    _lower: i64,
    iterations: i64,
    _step: i64,
}
static_assertions::const_assert_eq!(size_of::<Dimension>(), 24);

team_cell! {
    /// The current loop's table, or null. The table holds the number of dimensions, the iterations
    /// of each, and then the bits. Thread 0 writes this pointer between two barriers.
    doacross_table: *mut u64
}

/// # Safety
/// One thread calls it, and barriers separate the call from the other threads' uses of this module.
pub unsafe fn reset() {
    // SAFETY: no other thread reads it now.
    unsafe { doacross_table().set(core::ptr::null_mut()) }
}

fn table() -> *mut u64 {
    // SAFETY: the kernel's start wrote it, and every later write lies between barriers.
    unsafe { doacross_table().get() }
}

/// A thread on its own runs the iterations in order, so it needs no table.
fn is_shared() -> bool {
    team::rank().count > 1
}

/// In lockstep a lane that waits stops its whole warp, so only one lane of each warp may work.
#[inline(always)]
pub fn limits_lanes() -> bool {
    Target::LOCKSTEP && !table().is_null() && is_shared()
}

/// The rank by which a thread gets its part of the current loop. A lane that must not work gets an
/// index past the count.
#[inline(always)]
pub fn rank(threads: Rank) -> Rank {
    match limits_lanes() {
        false => threads,
        true if threads.lane().index == 0 => threads.warp(),
        true => Rank {
            index: threads.warp().count,
            ..threads.warp()
        },
    }
}

/// # Safety
/// Every thread of the region calls it, with the same `dimensions`.
pub unsafe fn start(dimensions: &[Dimension]) {
    if !is_shared() {
        return;
    }
    let threads = team::rank();
    let sizes = dimensions
        .iter()
        .map(|dimension| dimension.iterations.max(0) as u64);
    let header = 1 + dimensions.len();
    let words = header + sizes.clone().fold(1, u64::saturating_mul).div_ceil(64) as usize;
    // Every thread has taken its part of the previous loop before the table appears.
    team::barrier();
    if threads.index == 0 {
        let table = heap::allocate_or_stop(words * 8).cast::<u64>();
        for (index, word) in core::iter::once(dimensions.len() as u64)
            .chain(sizes)
            .enumerate()
        {
            // SAFETY: it is in the header.
            unsafe { table.add(index).write(word) }
        }
        // SAFETY: the other threads are between the two barriers.
        unsafe { doacross_table().set(table) }
    }
    // The table is there before the threads clear it.
    team::barrier();
    for index in super::partition::cyclic(
        (words - header) as u64,
        threads.index.into(),
        threads.count.into(),
    ) {
        // SAFETY: it is in the table, and this thread's to clear.
        unsafe { table().add(header + index as usize).write(0) }
    }
    // It is clear before any iteration runs.
    team::barrier();
}

/// # Safety
/// Every thread of the region calls it, once for each [`start`].
pub unsafe fn finish() {
    if !is_shared() {
        return;
    }
    // Thread 0 hands the table, which every thread has written, on to other teams.
    Target::prepare_relay();
    // No thread waits any more.
    team::barrier();
    if team::rank().index == 0 {
        // SAFETY: `start` took it from the heap, and the other threads are between the two
        // barriers.
        unsafe {
            heap::free(table().cast());
            reset();
        }
    }
    // The table is gone before any thread takes its part of the next loop.
    team::barrier();
}

/// The word and the bit of an iteration, if it is in the nest.
///
/// # Safety
/// `iteration` has a number for each dimension.
unsafe fn bit(iteration: *const i64) -> Option<(&'static Atomic<u64, Team>, u64)> {
    let table = is_shared().then(table)?;
    // SAFETY: `start` laid the table out in this way, and the caller vouches for `iteration`.
    unsafe {
        let (dimensions, mut number) = (table.read() as usize, 0);
        for index in 0..dimensions {
            let (size, at) = (
                table.add(1 + index).read(),
                iteration.add(index).read() as u64,
            );
            number = (at < size).then_some(number * size + at)?;
        }
        Some((
            Atomic::at(table.add(1 + dimensions + number as usize / 64)),
            1 << (number % 64),
        ))
    }
}

/// # Safety
/// `iteration` has a number for each dimension.
pub unsafe fn wait(iteration: *const i64) {
    // SAFETY: the caller vouches for it.
    if let Some((word, bit)) = unsafe { bit(iteration) } {
        wait_nearby(|| word.load() & bit != 0);
        // Takes in what that iteration did before it posted.
        Team::acquire();
    }
}

/// # Safety
/// `iteration` has a number for each dimension.
pub unsafe fn post(iteration: *const i64) {
    // SAFETY: the caller vouches for it.
    if let Some((word, bit)) = unsafe { bit(iteration) } {
        // Publishes what this iteration has done.
        Team::release();
        word.set_bits(bit);
    }
}
