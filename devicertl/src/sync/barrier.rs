//! A barrier for the first threads of a team, while the rest wait elsewhere.

use super::{Atomic, wait_nearby};
use crate::arch::{Gpu, Scope, Target, Team};
use crate::debug::check;
use crate::mapping::Rank;

/// The software barrier's counter. Its low 16 bits count the warps that have arrived, and its high
/// 16 bits count how often the barrier has opened.
pub struct Arrivals(Atomic<u32, Team>);
const ROUND: u32 = 1 << 16;

impl Arrivals {
    pub fn none() -> Self {
        Self(Atomic::new(0))
    }
}

/// Waits for threads `0..threads.count`, and orders their memory accesses.
pub fn among(threads: Rank, arrivals: &Arrivals) {
    if !Target::counted_barrier(threads.count) {
        in_software(threads, arrivals);
    }
}

#[inline(never)]
fn in_software(threads: Rank, Arrivals(arrivals): &Arrivals) {
    let warps = threads.warp().count;
    check!(
        !Target::LOCKSTEP || Target::active_lanes() == threads.lanes(),
        "only some threads of the region reached a barrier"
    );
    // Lane 0 arrives for its whole warp, so the other lanes' accesses must come before its own.
    Target::sync_lanes(threads.lanes());
    if warps > 1 && threads.lane().index == 0 {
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
