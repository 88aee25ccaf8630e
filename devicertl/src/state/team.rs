//! The shape of the team, and where each thread is in its nest of parallel regions.
//!
//! Only the outermost region has more than one thread. One thread writes the team's variables,
//! between two barriers; `assume` then lets the optimiser fold them out of the kernel.

use crate::arch::{Gpu, MAX_THREADS, Target};
use crate::debug::stop;
use crate::environment::Mode;
use crate::mapping::storage::team_cell;
use crate::mapping::{self, Seat, warp_width};
use crate::sync::barrier;

team_cell!(kernel_mode: Mode);
team_cell! {
    /// 0 or 1. openmp-opt understands assumptions about an integer, but not about a `bool`.
    open_regions: u32
}
team_cell! {
    /// The open region's threads, or [`ALL`].
    region_limit: u32
}
team_cell! {
    /// For each thread of the open region, and written by it: the regions it has nested inside.
    depths: [u8; MAX_THREADS as usize]
}

/// As many threads as there are. It is a constant so that the usual case folds.
pub const ALL: u32 = 0;

pub fn start(mode: Mode) {
    kernel_mode().set(mode);
    close_region();
}

/// # Safety
/// [`start`] was called with `mode`, before a barrier.
pub unsafe fn assume_started(mode: Mode) {
    // SAFETY: `start` wrote these.
    unsafe {
        kernel_mode().assume(mode);
        assume_closed();
    }
}

pub fn open_region(limit: u32) {
    open_regions().set(1);
    region_limit().set(limit);
}

/// # Safety
/// [`open_region`] was called with `limit`, before a barrier.
pub unsafe fn assume_open(limit: u32) {
    // SAFETY: `open_region` wrote these.
    unsafe {
        open_regions().assume(1);
        region_limit().assume(limit);
    }
}

pub fn close_region() {
    open_regions().set(0);
}

/// # Safety
/// [`close_region`] was called, before a barrier.
pub unsafe fn assume_closed() {
    // SAFETY: `close_region` wrote it.
    unsafe { open_regions().assume(0) }
}

/// Called by each thread of the outermost region as it starts.
pub fn join_region() {
    depths().at(mapping::thread()).set(0);
}

pub fn nest() {
    let depth = depths().at(mapping::thread());
    match depth.get().checked_add(1) {
        Some(deeper) => depth.set(deeper),
        None => stop!("parallel regions are nested more than 256 deep, which is the limit"),
    }
}

pub fn unnest() {
    let depth = depths().at(mapping::thread());
    depth.set(depth.get().wrapping_sub(1));
}

pub fn mode() -> Mode {
    kernel_mode().get()
}

/// The thread that runs a generic kernel's body: the first of the last warp, which has no workers.
pub fn generic_main_thread() -> u32 {
    (mapping::threads() - 1) & !(warp_width() - 1)
}

/// The threads of a generic kernel that wait for regions.
pub fn generic_workers() -> u32 {
    mapping::threads().saturating_sub(warp_width())
}

/// Whether this thread acts for the team outside parallel regions.
pub fn is_main_thread() -> bool {
    mapping::thread()
        == if mode().is_spmd() {
            0
        } else {
            generic_main_thread()
        }
}

/// The most threads that a region can have.
pub fn capacity() -> u32 {
    if mode().is_spmd() {
        mapping::threads()
    } else {
        generic_workers().max(1)
    }
}

pub fn is_in_region() -> bool {
    open_regions().get() != 0
}

/// The parallel regions around this thread, of any size.
pub fn level() -> u32 {
    if is_in_region() {
        1 + u32::from(depths().at(mapping::thread()).get())
    } else {
        0
    }
}

/// Whether the innermost region around this thread is the outermost one, which the team shares.
pub fn is_in_shared_region() -> bool {
    is_in_region() && depths().at(mapping::thread()).get() == 0
}

/// This thread in the open outermost region. The index is past the count if it takes no part.
pub fn outermost_seat() -> Seat {
    match region_limit().get() {
        ALL => Seat {
            index: mapping::thread(),
            count: capacity(),
        },
        // The main thread runs such a region itself.
        1 if !mode().is_spmd() => Seat::ALONE,
        count => Seat {
            index: mapping::thread(),
            count,
        },
    }
}

/// This thread in its innermost region.
pub fn seat() -> Seat {
    if is_in_shared_region() {
        outermost_seat()
    } else {
        Seat::ALONE
    }
}

/// This thread's ancestor in the region at `level`, if there is one.
pub fn seat_at(level: i32) -> Option<Seat> {
    let level = u32::try_from(level)
        .ok()
        .filter(|&wanted| wanted <= self::level())?;
    Some(if level == 1 {
        outermost_seat()
    } else {
        Seat::ALONE
    })
}

/// Whether some region around this thread has more than one thread.
pub fn is_active() -> bool {
    is_in_region() && outermost_seat().count > 1
}

/// Whether the open outermost region has every thread that was launched.
pub fn region_fills_block() -> bool {
    mode().is_spmd() && region_limit().get() == ALL
}

/// Waits for the threads of the innermost region, and orders their memory accesses.
pub fn barrier() {
    if !is_in_shared_region() {
        return;
    }
    match outermost_seat() {
        _ if region_fills_block() => Target::aligned_barrier(),
        Seat { count: 1, .. } => {}
        threads => barrier::among(threads),
    }
}
