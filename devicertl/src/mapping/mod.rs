//! A thread's position in a launch: lane, warp and team.
//!
//! A *block* is all the threads that a team was launched with. A parallel region may use fewer.

pub(crate) mod per_file;
pub(crate) mod storage;

use crate::arch::{Axis, Gpu, LaneMask, MAX_THREADS, Target};

/// A thread's or a team's number among those that share some work, and how many they are.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rank {
    /// Which one, from 0.
    pub index: u32,
    /// How many there are.
    pub count: u32,
}

impl Rank {
    /// The rank of a thread that has the work to itself.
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

    /// Given a thread's rank, its warp's rank among the warps that hold those threads.
    pub fn warp(self) -> Self {
        Self {
            index: self.index >> warp_shift(),
            count: (self.count + warp_width() - 1) >> warp_shift(),
        }
    }

    /// Given a thread's rank, its rank among those of the threads that are in its warp.
    pub fn lane(self) -> Self {
        let index = self.index & (warp_width() - 1);
        Self {
            index,
            count: (self.count - (self.index - index)).min(warp_width()),
        }
    }

    /// Given a thread's rank, the lanes of its warp that are among those threads.
    pub fn lanes(self) -> LaneMask {
        LaneMask::first(self.lane().count)
    }
}

/// Whether the launch is sure to have one dimension, as all of OpenMP's have.
#[inline(always)]
fn is_flat() -> bool {
    #[cfg(all(
        feature = "three-dimensions",
        any(target_arch = "nvptx64", target_arch = "amdgpu")
    ))]
    {
        // `devicertl-build` answers this for each Rust kernel.
        unsafe extern "C" {
            safe fn __devicertl_is_flat() -> bool;
        }
        if !__devicertl_is_flat() {
            return false;
        }
    }
    true
}

/// A place's number, counted along x first.
#[inline(always)]
fn linear(place: impl Fn(Axis) -> u32, count: impl Fn(Axis) -> u32) -> u32 {
    match is_flat() {
        true => place(Axis::X),
        false => {
            (place(Axis::Z) * count(Axis::Y) + place(Axis::Y)) * count(Axis::X) + place(Axis::X)
        }
    }
}

#[inline(always)]
fn volume(count: impl Fn(Axis) -> u32) -> u32 {
    match is_flat() {
        true => count(Axis::X),
        false => count(Axis::X) * count(Axis::Y) * count(Axis::Z),
    }
}

/// This thread's number in its team.
pub fn thread() -> u32 {
    let thread = linear(Target::thread_id, Target::thread_count);
    // SAFETY: no GPU launches a larger team.
    unsafe { core::hint::assert_unchecked(thread < MAX_THREADS) };
    thread
}

/// The threads that each team was launched with.
pub fn threads() -> u32 {
    volume(Target::thread_count)
}

/// This team's number.
pub fn team() -> u32 {
    linear(Target::team_id, Target::team_count)
}

/// The teams in the grid.
pub fn teams() -> u32 {
    volume(Target::team_count)
}

/// The lanes in a warp.
pub fn warp_width() -> u32 {
    Target::warp_width()
}

/// The logarithm of the warp's width.
pub fn warp_shift() -> u32 {
    warp_width().trailing_zeros()
}
