//! A little heap memory for each thread, taken for a whole warp when one of its lanes first needs
//! it, and kept until the kernel ends.

use core::mem::MaybeUninit;

use super::frame::Frame;
use crate::arch::{Gpu, MAX_THREADS, MIN_WARP_WIDTH, Scope, Target, Team};
use crate::heap::{self, Heap};
use crate::mapping::storage::team_cell;
use crate::mapping::{Seat, warp_width};
use crate::sync::Atomic;

pub const STACK_BYTES: usize = 144;
const WARPS: u32 = MAX_THREADS / MIN_WARP_WIDTH;

/// One thread's share. No other thread touches it, though they may use what is on its stack.
#[repr(C, align(16))]
pub struct Share {
    pub stack: [MaybeUninit<u8>; STACK_BYTES],
    pub stack_used: usize,
    /// The innermost of the thread's frames, or null.
    pub frame: *mut Frame,
}

team_cell! {
    /// Each warp's slab, by its name in the heap, or 0.
    slabs: [Atomic<u32, Team>; WARPS as usize]
}
team_cell! {
    /// Whether any warp has one.
    has_slabs: Atomic<u32, Team>
}

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    has_slabs().set(Atomic::new(0));
    slabs().set([const { Atomic::new(0) }; WARPS as usize]);
}

fn own_slab() -> &'static Atomic<u32, Team> {
    slabs().at(Seat::in_block().warp().index).shared()
}

/// Whether some thread may have a share. It is certain for the caller's own.
#[inline(always)]
pub fn any() -> bool {
    has_slabs().shared().load() != 0
}

/// This thread's share, if its warp has a slab.
pub fn existing() -> Option<*mut Share> {
    let name = any().then(|| own_slab().load()).filter(|&name| name != 0)?;
    // Takes in the slab's first contents, which another lane may have written.
    Team::acquire();
    let lane = Seat::in_block().lane().index as usize;
    Some(Heap::program().named::<Share>(name).wrapping_add(lane))
}

/// This thread's share, unless the heap has no room for a slab.
pub fn obtain() -> Option<*mut Share> {
    existing().or_else(|| {
        create();
        existing()
    })
}

pub fn bytes() -> usize {
    warp_width() as usize * size_of::<Share>()
}

#[cold]
#[inline(never)]
fn create() {
    let lanes = Target::active_lanes();
    if Target::lane() == lanes.lowest() {
        let slab = heap::allocate(bytes());
        if !slab.is_null() {
            for lane in 0..warp_width() as usize {
                // SAFETY: the slab has a share for each lane, and nobody else knows it yet.
                let share = unsafe { &mut *slab.cast::<Share>().add(lane) };
                (share.stack_used, share.frame) = (0, core::ptr::null_mut());
            }
            has_slabs().shared().store(1);
            // Publishes the empty shares with the slab's name.
            Team::release();
            if own_slab().compare_and_swap(0, Heap::program().name(slab)) != 0 {
                // SAFETY: lanes on another path were first, so nobody knows this one.
                unsafe { heap::free(slab) };
            }
        }
    }
    // Holds the other lanes until the name is there.
    Target::sync_lanes(lanes);
}

/// Frees every slab. Called by one thread, when the others have finished with theirs.
#[cold]
#[inline(never)]
pub fn release_all() {
    for warp in 0..Seat::in_block().warp().count {
        match slabs().at(warp).shared().load() {
            0 => {}
            // SAFETY: the kernel is ending.
            name => unsafe { heap::free(Heap::program().named(name)) },
        }
    }
}
