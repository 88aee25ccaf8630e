//! Room for a grid reduction with more teams than the host's buffer has records.
//!
//! A launch borrows a board when its first team finishes, and its last team returns it.

use core::cell::UnsafeCell;
use core::ffi::c_void;

use crate::arch::{Device, Scope};
use crate::sync::{Atomic, wait_with_backoff};

/// As many as a GPU runs kernels at once, so a launch never waits for one.
const BLOCKS: u32 = 128;
const COUNTERS: usize = 2048;
const RECORD_BYTES: usize = (256 << 10) - COUNTERS * 4;

#[repr(C, align(256))]
pub struct Block {
    /// Zero between uses.
    counters: [Atomic<u32, Device>; COUNTERS],
    records: UnsafeCell<[u8; RECORD_BYTES]>,
}

// SAFETY: each team writes its own record, and counts that after a fence.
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

/// In a launch's handle while one team looks for a board. Otherwise it has 0, or the number plus 1.
const SEARCHING: u32 = u32::MAX;

/// Whether a board has a record for each team, and a counter for each group of 16 at every level.
pub fn has_room(teams: u32, record_bytes: u32) -> bool {
    teams as usize * record_bytes as usize <= RECORD_BYTES && teams as usize <= COUNTERS * 14
}

/// A launch's board.
#[derive(Clone, Copy)]
pub struct ScratchLease(usize);

impl ScratchLease {
    /// The board whose number is, or will be, in `handle`.
    ///
    /// No fence is needed: the last borrower released its accesses before it gave the board back,
    /// and ours cannot start before the number, their address, has arrived.
    #[inline(always)]
    pub fn for_launch(handle: &Atomic<u32, Device>) -> Self {
        let mut found = handle.load();
        if found == 0 && handle.compare_and_swap(0, SEARCHING) == 0 {
            // Launches that run at once have different handles.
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

    /// Called by the launch's last team, when it has read every record.
    pub fn give_back(self) {
        // Puts this launch's accesses before the next borrower's.
        Device::release();
        LEASED[self.0 % BLOCKS as usize].store(0);
    }
}
