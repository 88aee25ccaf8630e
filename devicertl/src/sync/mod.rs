//! Atomics, barriers, collectives within a warp, and locks.

mod atomic;
pub(crate) mod barrier;
pub(crate) mod lock;
mod lock_queue;
pub mod warp;

pub use atomic::Atomic;

use crate::arch::{Gpu, Target};

/// Spins until `ready`, for something that a thread of this team is about to do.
pub fn wait_nearby(mut ready: impl FnMut() -> bool) {
    while !ready() {
        Target::pause(0);
    }
}

/// Spins until `ready`, asking ever more rarely, so that a whole grid can wait on one word.
pub fn wait_with_backoff(longest_pause_ns: u32, mut ready: impl FnMut() -> bool) {
    let mut pause = 32;
    while !ready() {
        Target::pause(pause);
        pause = (pause * 2).min(longest_pause_ns);
    }
}
