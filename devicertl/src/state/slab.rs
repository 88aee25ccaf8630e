//! A little heap memory for each thread, taken for a whole warp when one of its lanes first needs
//! it, and kept until the kernel ends.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crate::arch::{Gpu, LaneMask, MAX_THREADS, MIN_WARP_WIDTH, Scope, Target, Team};
use crate::heap::{self, Heap};
use crate::mapping::storage::team_cell;
use crate::mapping::{Rank, per_file, warp_width};
use crate::sync::{Atomic, wait_nearby};

pub const STACK_BYTES: usize = 144;
const WARPS: u32 = MAX_THREADS / MIN_WARP_WIDTH;

/// One thread's area. No other thread touches it, though they may use what is on its stack.
#[repr(C, align(16))]
pub struct ThreadArea {
    pub stack: [MaybeUninit<u8>; STACK_BYTES],
    pub stack_used: u8,
    /// The innermost of the thread's frames, or null.
    pub task_state: *mut (),
}

team_cell! {
    /// Each ready slab, by its name in the heap.
    slabs: [u32; WARPS as usize]
}
team_cell! {
    /// A bit for each warp that has a slab.
    ready_slabs: Atomic<u32, Team>
}
team_cell! {
    /// A bit for each warp that has one, or of which a lane is making one.
    claimed_slabs: Atomic<u32, Team>
}

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    ready_slabs().set(Atomic::new(0));
    claimed_slabs().set(Atomic::new(0));
}

fn own_warp() -> u32 {
    Rank::in_block().warp().index
}

fn has_own_bit(warps: &Atomic<u32, Team>) -> bool {
    warps.load() >> own_warp() & 1 != 0
}

/// This thread's area, if its warp has a slab.
#[inline(always)]
pub fn existing() -> Option<*mut ThreadArea> {
    (per_file::is_set_up() && has_own_bit(ready_slabs().shared())).then(|| {
        // Takes in the slab's name and first contents, which another lane may have written.
        Team::acquire();
        let lane = Rank::in_block().lane().index as usize;
        Heap::program()
            .named::<ThreadArea>(slabs().at(own_warp()).get())
            .wrapping_add(lane)
    })
}

/// This thread's area, unless the heap has no room for a slab. This copy must be set up.
pub fn obtain() -> Option<*mut ThreadArea> {
    existing().or_else(|| {
        create();
        existing()
    })
}

pub fn bytes() -> usize {
    warp_width() as usize * size_of::<ThreadArea>()
}

#[cold]
#[inline(never)]
fn create() {
    let lanes = Target::active_lanes();
    if Target::lane() == lanes.lowest() {
        let (ready, claimed, bit) = (
            ready_slabs().shared(),
            claimed_slabs().shared(),
            1 << own_warp(),
        );
        if claimed.set_bits(bit) & bit != 0 {
            // Lanes on another path were first. In lockstep, they have finished.
            wait_nearby(|| has_own_bit(ready) || !has_own_bit(claimed));
        } else if let Some(slab) = NonNull::new(heap::allocate(bytes()).cast::<ThreadArea>()) {
            for lane in 0..warp_width() as usize {
                // SAFETY: the slab has a area for each lane, and nobody else knows it yet.
                let area = unsafe { slab.add(lane).as_mut() };
                (area.stack_used, area.task_state) = (0, core::ptr::null_mut());
            }
            slabs()
                .at(own_warp())
                .set(Heap::program().name(slab.as_ptr()));
            // Publishes the name and the empty areas with the bit.
            Team::release();
            ready.set_bits(bit);
        } else {
            claimed.clear_bits(bit);
        }
    }
    // Holds the other lanes until the slab is there.
    Target::sync_lanes(lanes);
}

/// Frees every slab. Called by one thread, when the others have finished with theirs.
#[inline(always)]
pub fn release_all() {
    per_file::mark_ended();
    let (heap, ready) = (
        Heap::program(),
        LaneMask(ready_slabs().shared().load().into()),
    );
    // SAFETY: the kernel is ending.
    unsafe {
        heap.free_runs(
            || ready.iter().map(|warp| heap.named(slabs().at(warp).get())),
            bytes(),
        )
    }
}
