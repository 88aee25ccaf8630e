//! The scratch pool: room for the records of a grid reduction with more teams than the host's
//! buffer holds.
//!
//! The first team of a launch to finish leases a block of the pool, and the last returns it.

use core::cell::UnsafeCell;
use core::ffi::c_void;

use crate::arch::{Device, Scope};
use crate::sync::{Atomic, wait_with_backoff};

/// No GPU runs more kernels at once than this, so a launch never waits for a block.
const BLOCKS: u32 = 128;
const COUNTERS: usize = 2048;
const RECORD_BYTES: usize = (256 << 10) - COUNTERS * 4;

#[repr(C, align(256))]
pub struct Block {
    /// They count the teams that have arrived at each node of the tree, and are zero between
    /// leases.
    counters: [Atomic<u32, Device>; COUNTERS],
    records: UnsafeCell<[u8; RECORD_BYTES]>,
}

// SAFETY: each team writes only its own record, and a fence precedes the count that publishes it.
unsafe impl Sync for Block {}

#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_scratch_pool")
)]
static POOL: [Block; BLOCKS as usize] =
    // SAFETY: zero is a valid counter and a valid byte.
    unsafe { core::mem::zeroed() };

#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_scratch_leased")
)]
static LEASED: [Atomic<u32, Device>; BLOCKS as usize] = [const { Atomic::new(0) }; BLOCKS as usize];

/// A launch's teams share its lease through one atomic word, the handle. That is 0 at first, then
/// this value while one team searches for a free block, and then the block's number plus 1.
const SEARCHING: u32 = u32::MAX;

/// Whether a block has a record for each team, and a counter for each group of 16 at every level.
pub fn has_room(teams: u32, record_bytes: u32) -> bool {
    teams as usize * record_bytes as usize <= RECORD_BYTES && teams as usize <= COUNTERS * 14
}

/// The block that a launch has leased.
#[derive(Clone, Copy)]
pub struct ScratchLease(usize);

impl ScratchLease {
    /// The launch's lease, which the first caller takes out.
    ///
    /// No acquire fence is needed. The block's last user released its accesses before it returned
    /// the block, and ours cannot start early, because their addresses depend on the number that we
    /// load.
    #[inline(always)]
    pub fn for_launch(handle: &Atomic<u32, Device>) -> Self {
        let mut found = handle.load();
        if found == 0 && handle.compare_and_swap(0, SEARCHING) == 0 {
            // Launches that run at once have different handles, so they start at different blocks.
            let mut number = (handle.address().addr() >> 8) as u32 % BLOCKS;
            while LEASED[number as usize].set_bits(1) != 0 {
                number = (number + 1) % BLOCKS;
            }
            found = number + 1;
            handle.store(found);
        }
        wait_with_backoff(128, || {
            if found == 0 || found == SEARCHING {
                found = handle.load();
            }
            found != 0 && found != SEARCHING
        });
        Self((found - 1) as usize % BLOCKS as usize)
    }

    pub fn records(self) -> *mut c_void {
        POOL[self.0 % BLOCKS as usize].records.get().cast()
    }

    pub fn counter(self, index: u32) -> &'static Atomic<u32, Device> {
        &POOL[self.0 % BLOCKS as usize].counters[index as usize % COUNTERS]
    }

    /// Returns the block, and clears the launch's `handle`.
    ///
    /// # Safety
    /// One thread of the launch calls it, when no team will access the block again.
    pub unsafe fn give_back(self, handle: &Atomic<u32, Device>) {
        handle.store(0);
        // Puts this launch's accesses before the next user's.
        Device::release();
        LEASED[self.0 % BLOCKS as usize].store(0);
    }
}
