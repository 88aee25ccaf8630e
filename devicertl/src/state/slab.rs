//! A slab is a block of the heap that holds a small area for each thread of a warp. It is allocated
//! when one of the warp's lanes first needs its area, and freed when the kernel ends.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crate::arch::{Gpu, LaneMask, MAX_THREADS, MIN_WARP_WIDTH, Scope, Target, Team};
use crate::heap::{self, Heap};
use crate::mapping::storage::team_cell;
use crate::mapping::{Rank, per_file, warp_width};
use crate::sync::{Atomic, wait_nearby};

pub const STACK_BYTES: usize = 144;
const WARPS: u32 = MAX_THREADS / MIN_WARP_WIDTH;

/// One thread's part of a slab. Other threads access only the globalized variables on its stack.
#[repr(C, align(16))]
pub struct ThreadArea {
    pub stack: [MaybeUninit<u8>; STACK_BYTES],
    pub stack_used: u8,
    /// The state of the innermost of the thread's tasks that has one, or null.
    pub task_state: *mut (),
}

team_cell! {
    /// Each warp's slab, as a [`Heap::name`]. It is written before the warp's bit in `ready_slabs`.
    slabs: [u32; WARPS as usize]
}
team_cell! {
    /// A bit for each warp that has a slab.
    ready_slabs: Atomic<u32, Team>
}
team_cell! {
    /// A bit for each warp that has a slab, or in which a lane is allocating one.
    claimed_slabs: Atomic<u32, Team>
}

/// # Safety
/// One thread calls it, before the kernel's first barrier.
pub unsafe fn reset() {
    // SAFETY: no other thread reads these before that barrier.
    unsafe {
        ready_slabs().set(Atomic::new(0));
        claimed_slabs().set(Atomic::new(0));
    }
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
    // SAFETY: only `reset` sets it.
    (per_file::is_set_up() && has_own_bit(unsafe { ready_slabs().shared() })).then(|| {
        // Takes in the slab's name and first contents, which another lane may have written.
        Team::acquire();
        let lane = Rank::in_block().lane().index as usize;
        Heap::program()
            // SAFETY: the name was written before the bit was set.
            .named::<ThreadArea>(unsafe { slabs().at(own_warp()).get() })
            .wrapping_add(lane)
    })
}

/// This thread's area, unless the heap has no room for a slab. The kernel must have initialised
/// this copy of the runtime.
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
        // SAFETY: only `reset` sets them.
        let (ready, claimed) = unsafe { (ready_slabs().shared(), claimed_slabs().shared()) };
        let bit = 1 << own_warp();
        if claimed.set_bits(bit) & bit != 0 {
            // Lanes on another branch claimed it first. In lockstep they have finished by now.
            wait_nearby(|| has_own_bit(ready) || !has_own_bit(claimed));
        } else if let Some(slab) = NonNull::new(heap::allocate(bytes()).cast::<ThreadArea>()) {
            for lane in 0..warp_width() as usize {
                // SAFETY: the slab has an area for each lane, and nobody else knows it yet.
                let area = unsafe { slab.add(lane).as_mut() };
                (area.stack_used, area.task_state) = (0, core::ptr::null_mut());
            }
            let place = slabs().at(own_warp());
            // SAFETY: this lane holds the claim, and no other reads the name before the bit is set.
            unsafe { place.set(Heap::program().name(slab.as_ptr())) };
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

/// Frees every slab.
///
/// # Safety
/// One thread calls it at the kernel's end, when the others have finished with their areas.
#[inline(always)]
pub unsafe fn release_all() {
    // SAFETY: no other thread uses the runtime now, and each ready slab is a run of pages.
    unsafe {
        per_file::mark_ended();
        let heap = Heap::program();
        let ready = LaneMask(ready_slabs().shared().load().into());
        heap.free_runs(
            || ready.iter().map(|warp| heap.named(slabs().at(warp).get())),
            bytes(),
        )
    }
}
