//! Who am I, in the one-dimensional launches that OpenMP makes: lane, warp, thread and team.

pub(crate) mod per_file;
pub(crate) mod storage;

use crate::arch::{Axis, Gpu, LaneMask, MAX_THREADS, Target};

/// One of several threads or teams that share some work.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rank {
    /// Which one, from 0.
    pub index: u32,
    /// How many there are.
    pub count: u32,
}

impl Rank {
    /// The only one.
    pub const ALONE: Self = Self { index: 0, count: 1 };

    /// This thread among all that its team was launched with.
    pub fn in_block() -> Self {
        Self {
            index: thread(),
            count: threads(),
        }
    }

    /// This team in the grid.
    pub fn in_grid() -> Self {
        Self {
            index: team(),
            count: teams(),
        }
    }

    /// For a thread: its warp, among those that the threads fill.
    pub fn warp(self) -> Self {
        Self {
            index: self.index >> warp_shift(),
            count: (self.count + warp_width() - 1) >> warp_shift(),
        }
    }

    /// For a thread: its lane, among those of its warp that are among the threads.
    pub fn lane(self) -> Self {
        let index = self.index & (warp_width() - 1);
        Self {
            index,
            count: (self.count - (self.index - index)).min(warp_width()),
        }
    }

    /// For a thread: the lanes of its warp that are among the threads.
    pub fn lanes(self) -> LaneMask {
        LaneMask::first(self.lane().count)
    }
}

/// This thread's number in its team.
pub fn thread() -> u32 {
    let thread = Target::thread_id(Axis::X);
    // SAFETY: no GPU launches a larger team.
    unsafe { core::hint::assert_unchecked(thread < MAX_THREADS) };
    thread
}

/// The threads that each team was launched with.
pub fn threads() -> u32 {
    Target::thread_count(Axis::X)
}

/// This team's number.
pub fn team() -> u32 {
    Target::team_id(Axis::X)
}

/// The teams in the grid.
pub fn teams() -> u32 {
    Target::team_count(Axis::X)
}

/// The lanes in a warp.
pub fn warp_width() -> u32 {
    Target::warp_width()
}

/// The logarithm of the warp's width.
pub fn warp_shift() -> u32 {
    warp_width().trailing_zeros()
}
