//! What each kind of GPU must supply.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;

use super::lanes::LaneMask;

/// The most threads in a team, on any target.
pub const MAX_THREADS: u32 = 1024;
/// The narrowest warp of any GPU.
pub const MIN_WARP_WIDTH: u32 = 32;

/// What a shuffle moves. It may hold a value's padding.
pub type Word = MaybeUninit<u32>;

/// A direction in a team or in the grid.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Axis {
    /// The first axis, and the only one that OpenMP's constructs use.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

impl Axis {
    /// The item of `[x, y, z]` that belongs to this axis.
    pub fn pick<T>(self, [x, y, z]: [T; 3]) -> T {
        match self {
            Self::X => x,
            Self::Y => y,
            Self::Z => z,
        }
    }
}

/// What a target must supply.
///
/// Every lane in the `lanes` of a collective must make the same call, and the caller is one of
/// them.
pub trait Gpu {
    /// Whether a lane that waits stops the other lanes of its warp too.
    const LOCKSTEP: bool;
    /// The widest warp that the target has.
    const MAX_WARP_WIDTH: u32;
    /// The largest stack that a thread can have.
    const MAX_STACK_BYTES: usize;

    /// This thread's place in its team.
    fn thread_id(axis: Axis) -> u32;
    /// The size of the team.
    fn thread_count(axis: Axis) -> u32;
    /// This team's place in the grid.
    fn team_id(axis: Axis) -> u32;
    /// The size of the grid, in teams.
    fn team_count(axis: Axis) -> u32;
    /// The lanes in a warp: a power of two, at most 64.
    fn warp_width() -> u32;
    /// This thread's place in its warp.
    fn lane() -> u32;

    /// A set of lanes that are running this call together. It includes this lane.
    fn active_lanes() -> LaneMask;
    /// Those of `lanes` that pass true.
    fn ballot(lanes: LaneMask, vote: bool) -> LaneMask;
    /// The `word` of lane `from`, which is one of `lanes`.
    fn shuffle(lanes: LaneMask, word: Word, from: u32) -> Word;
    /// [`shuffle`](Self::shuffle), where every lane names the same `from`.
    fn broadcast(lanes: LaneMask, word: Word, from: u32) -> Word {
        Self::shuffle(lanes, word, from)
    }
    /// The `word` of the lane `distance` above this one, which is one of `lanes`, or this lane's
    /// own if that lies above lane `last`.
    fn shuffle_down(lanes: LaneMask, word: Word, distance: u32, last: u32) -> Word;
    /// Waits for `lanes`, and orders their memory accesses.
    fn sync_lanes(lanes: LaneMask);

    /// Waits for the whole team, which is at this same call, and orders its memory accesses.
    fn aligned_barrier();
    /// A barrier for threads that may be at different calls. Threads that have ended count as
    /// arrived.
    fn barrier();
    /// A barrier for the team's first `threads`. If the hardware has none, it only returns false.
    fn counted_barrier(threads: u32) -> bool;

    /// Called before a team's release fence or barrier, if another thread of the team will then
    /// pass this thread's writes on to other teams with a release fence of its own.
    ///
    /// That needs nothing where a fence also covers the writes that its thread has been shown.
    fn prepare_relay() {}

    /// Whether `address` is on this thread's stack, which no other thread and no atomic can reach.
    fn is_private(address: *const c_void) -> bool;
    /// Lets other threads run for about that long.
    fn pause(nanoseconds: u32);
    /// A steady clock.
    fn clock() -> u64;
    /// The clock's ticks per second, given what the host plugin `reported`.
    fn clock_rate(reported: u64) -> u64;
    /// Signals one of the driver's events, on a target whose host plugin sleeps between requests.
    fn interrupt_host(_event: u32) {}
    /// Stops the kernel.
    fn trap() -> !;

    /// Prints like C's `printf`, and returns a negative number on failure.
    ///
    /// # Safety
    /// `arguments` are packed as this target's C compiler packs them, and fit `format`.
    unsafe fn vprintf(format: *const c_char, arguments: *const c_void) -> i32;
    /// Has the host call `function` with a copy of the `bytes` at `data`.
    ///
    /// # Safety
    /// `function` is a host function that takes such data.
    unsafe fn host_call(function: *const c_void, data: *const c_void, bytes: usize) -> u64;

    /// Prints like C's `printf`.
    ///
    /// # Safety
    /// Each conversion takes 64 bits (`%lu`, `%ld`, `%p`, `%s`), and has an argument that fits it.
    unsafe fn print(format: &CStr, arguments: &[u64]) {
        // SAFETY: every target packs 64-bit arguments as an array.
        unsafe { Self::vprintf(format.as_ptr(), arguments.as_ptr().cast()) };
    }

    /// Runs `work` on one active lane at a time, so that it may wait for a lock even in lockstep.
    fn one_lane_at_a_time<R: Default>(mut work: impl FnMut() -> R) -> R {
        let lanes = Self::active_lanes();
        let mut result = R::default();
        for lane in lanes.iter() {
            if lane == Self::lane() {
                result = work();
            }
            // Each lane's work ends before the next lane's begins.
            Self::sync_lanes(lanes);
        }
        result
    }
}
