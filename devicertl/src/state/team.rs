//! The shape of the team, and where each thread is in its nest of parallel regions.
//!
//! Only the outermost region has more than one thread. Facts that hold for a whole kernel are
//! written once, at its start. A thread's nesting level is a byte that only that thread accesses,
//! so it needs no barrier, and the optimiser can forward each write to the reads that follow.

use devicertl_abi::environment::Configuration;

use crate::arch::{Gpu, MAX_THREADS, Target};
use crate::debug::check;
use crate::mapping::per_file::{self, mirrored_cell};
use crate::mapping::{self, Rank, warp_width};
use crate::sync::barrier::{self, Arrivals};

// These are separate variables so that the optimiser can fold each one on which a file's kernels
// agree, even if they differ in another.
mirrored_cell!(kernel_is_spmd: u32);
mirrored_cell!(kernel_was_generic: u32);
mirrored_cell!(kernel_may_nest: u32);
mirrored_cell! {
    /// The number of threads in the outermost region, if that is below the team's capacity. It is
    /// written before the region starts.
    region_limit: u32
}
mirrored_cell!(arrivals: Arrivals);
mirrored_cell! {
    /// Each thread's position: its nesting level, and the [`LIMITED`] bit.
    positions: [u8; MAX_THREADS as usize]
}

/// The bit of a position which says that `region_limit` holds the outermost region's size.
const LIMITED: u8 = 0x80;

/// The limit that stands for every thread that a region can have.
pub const ALL: u32 = 0;

/// # Safety
/// One thread calls it, before the kernel's first barrier.
#[inline(always)]
pub unsafe fn start(kernel: &Configuration) {
    let (mode, may_leave_file) = (kernel.mode, !kernel.mode.is_spmd() || kernel.may_nest != 0);
    // SAFETY: no other thread reads these before that barrier.
    unsafe {
        per_file::mark_running(may_leave_file);
        kernel_is_spmd().write(may_leave_file, |cell| cell.set(mode.is_spmd().into()));
        kernel_was_generic().write(may_leave_file, |cell| cell.set(mode.was_generic().into()));
        kernel_may_nest().write(may_leave_file, |cell| cell.set(kernel.may_nest.into()));
        arrivals().write(may_leave_file, |cell| cell.set(Arrivals::none()));
    }
}

/// Whether the kernel may call code in another file. A generic kernel's body may call anything, and
/// openmp-opt says that regions may nest whenever they call a function that it cannot see.
#[inline(always)]
pub fn may_leave_file() -> bool {
    !is_spmd() || may_nest()
}

/// The kernel's mode, for code that runs only in a kernel of its own file, or in a file with none.
pub fn is_spmd() -> bool {
    // SAFETY: only `start` writes it.
    unsafe { kernel_is_spmd().of_own_kernels().get() != 0 }
}

/// [`is_spmd`], for code that any file's kernel may call.
fn caller_is_spmd() -> bool {
    // SAFETY: only `start` writes it.
    unsafe { kernel_is_spmd().get(|cell| cell) != 0 }
}

/// Whether the kernel's body was compiled for one thread, so that all may share its variables.
pub fn was_generic() -> bool {
    // SAFETY: only `start` writes it.
    unsafe { kernel_was_generic().of_own_kernels().get() != 0 }
}

/// False if openmp-opt saw that no region leads to another, other than through a callback.
pub fn may_nest() -> bool {
    // SAFETY: only `start` writes it.
    unsafe { kernel_may_nest().of_own_kernels().get() != 0 }
}

fn position() -> u8 {
    // SAFETY: the byte is this thread's, which wrote it as it entered the body or a region.
    unsafe { positions().get(|cell| cell.at(mapping::thread())) }
}

#[inline(always)]
fn set_position(position: u8) {
    positions().write(may_leave_file(), |cell| {
        // SAFETY: only this thread accesses the byte.
        unsafe { cell.at(mapping::thread()).set(position) }
    });
}

/// # Safety
/// One thread calls it, before the barrier that starts an outermost region.
#[inline(always)]
pub unsafe fn limit_region(limit: u32) {
    if limit != ALL {
        // SAFETY: no thread reads the limit outside a region.
        region_limit().write(may_leave_file(), |cell| unsafe { cell.set(limit) });
    }
}

/// Called by each thread as it enters the outermost region. Returns whether it takes part.
#[inline(always)]
pub fn join_region(is_limited: bool) -> bool {
    set_position(if is_limited { LIMITED | 1 } else { 1 });
    let rank = outermost_rank();
    !is_limited || rank.index < rank.count
}

/// Called by each thread as it starts the kernel's body, and as it returns there from a region.
#[inline(always)]
pub fn enter_body() {
    set_position(0);
}

/// Where a thread was before it entered a nested region.
pub struct Outside(u8);

/// Enters a nested region. Past 127 levels regions still run, but the level stops counting.
#[inline(always)]
pub fn nest() -> Outside {
    let (outside, is_countable) = (position(), level() < (!LIMITED).into());
    check!(
        is_countable,
        "parallel regions are nested more than %lu deep, which is the limit",
        !LIMITED
    );
    set_position(outside + u8::from(is_countable));
    Outside(outside)
}

#[inline(always)]
pub fn unnest(Outside(position): Outside) {
    set_position(position);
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
    mapping::thread() == if is_spmd() { 0 } else { generic_main_thread() }
}

/// The most threads that a region can have.
pub fn capacity() -> u32 {
    if caller_is_spmd() {
        mapping::threads()
    } else {
        generic_workers().max(1)
    }
}

/// The number of parallel regions around this thread, active or not.
pub fn level() -> u32 {
    (position() & !LIMITED).into()
}

fn is_limited() -> bool {
    position() & LIMITED != 0
}

/// This thread's rank in the outermost region. The index is past the count if it takes no part.
pub fn outermost_rank() -> Rank {
    let count = if is_limited() {
        // SAFETY: the bit is set only in a region whose limit was written before it started.
        unsafe { region_limit().get(|cell| cell) }
    } else {
        capacity()
    };
    // A generic kernel's main thread runs a region of one thread itself, as thread 0.
    let is_main = is_limited() && count == 1 && !caller_is_spmd();
    Rank {
        index: if is_main { 0 } else { mapping::thread() },
        count,
    }
}

/// The rank of this thread's ancestor in the region at `level`, if there is one.
pub fn rank_at(level: i32) -> Option<Rank> {
    let level = u32::try_from(level)
        .ok()
        .filter(|&wanted| wanted <= self::level())?;
    Some(if level == 1 {
        outermost_rank()
    } else {
        Rank::ALONE
    })
}

/// Whether some region around this thread has more than one thread.
pub fn is_active() -> bool {
    level() > 0 && outermost_rank().count > 1
}

/// The innermost region around a thread.
///
/// Compiled code gets a "global thread id" from the runtime and passes it back to many entry
/// points, without ever looking at it. We use that number to name the region. For the commonest
/// region, [`Self::WHOLE_BLOCK`], it is a constant that answers every question with no read of the
/// state.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Region(i32);

impl Region {
    /// The calling thread's innermost region, which must be looked up.
    pub const CURRENT: Self = Self(0);
    /// The outermost region, when it has every thread that was launched.
    pub const WHOLE_BLOCK: Self = Self(-1);

    /// Whether it is the outermost one, which the team shares.
    #[inline(always)]
    pub fn is_outermost(self) -> bool {
        self == Self::WHOLE_BLOCK || level() == 1
    }

    #[inline(always)]
    pub fn fills_block(self) -> bool {
        self == Self::WHOLE_BLOCK || (position() == 1 && caller_is_spmd())
    }

    /// This thread's rank in the region.
    #[inline(always)]
    pub fn rank(self) -> Rank {
        match self {
            Self::WHOLE_BLOCK => Rank::in_block(),
            _ if self.is_outermost() => outermost_rank(),
            _ => Rank::ALONE,
        }
    }

    /// Waits for its threads, and orders their memory accesses.
    #[inline(always)]
    pub fn barrier(self) {
        if self.fills_block() {
            Target::aligned_barrier()
        } else {
            part_of_block_barrier()
        }
    }
}

/// The barrier of the current region, which does not fill the block.
#[inline(never)]
pub fn part_of_block_barrier() {
    let threads = rank();
    if threads.count > 1 {
        // SAFETY: only `start` sets it.
        barrier::among(threads, unsafe { arrivals().current().shared() });
    }
}

/// This thread's rank in its innermost region.
pub fn rank() -> Rank {
    Region::CURRENT.rank()
}

/// Waits for the threads of the innermost region, and orders their memory accesses.
pub fn barrier() {
    Region::CURRENT.barrier();
}
