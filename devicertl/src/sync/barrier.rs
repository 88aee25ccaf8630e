//! A barrier for the first threads of a team, while the rest wait elsewhere.

use super::{Atomic, wait_nearby};
use crate::arch::{Gpu, Scope, Target, Team};
use crate::mapping::Seat;
use crate::mapping::storage::team_cell;

team_cell! {
    /// The warps that have arrived, below `ROUND`, and the rounds that have ended, above it.
    arrivals: Atomic<u32, Team>
}
const ROUND: u32 = 1 << 16;

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    arrivals().set(Atomic::new(0));
}

/// Waits for threads `0..threads.count`, and orders their memory accesses.
pub fn among(threads: Seat) {
    if !Target::counted_barrier(threads.count) {
        in_software(threads.index, threads.count);
    }
}

#[inline(never)]
fn in_software(index: u32, count: u32) {
    let threads = Seat { index, count };
    let warps = threads.warp().count;
    // Lane 0 speaks for its warp, so the other lanes' accesses come before its own.
    Target::sync_lanes(threads.lanes());
    if warps > 1 && threads.lane().index == 0 {
        let arrivals = arrivals().shared();
        // Publishes this warp's accesses with its arrival.
        Team::release();
        let before = arrivals.add(1);
        if before % ROUND == warps - 1 {
            arrivals.add(ROUND - warps);
        }
        wait_nearby(|| arrivals.load() / ROUND != before / ROUND);
        // Takes in what the other warps published.
        Team::acquire();
    }
    // Holds the other lanes until lane 0 is through.
    Target::sync_lanes(threads.lanes());
}
