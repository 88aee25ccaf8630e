//! One move of values between threads.
//!
//! The compiler's callback moves a reduction's variables by calling `__kmpc_shuffle_*` with an
//! offset that the runtime chose. We encode a whole [`Step`] in that offset, so that the same
//! callback also moves values between warps, through team-shared memory.

use core::mem::MaybeUninit;

use crate::arch::{Gpu, LaneMask, Target};
use crate::mapping::storage::team_cell;
use crate::mapping::{self, warp_width};
use crate::state::team;
use crate::sync::warp;

team_cell! {
    /// The slots of a [`Step::Gather`]. One barrier follows the writes, and another the reads.
    gathered: [MaybeUninit<u64>; Target::MAX_WARP_WIDTH as usize]
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    /// Each of the warp's first `callers` lanes gets the value of the lane `distance` above, if
    /// that is one of them.
    Down { distance: u32, callers: u32 },
    /// Threads put their values in a warp's worth of slots, and lane `n` gets slot `n`. The whole
    /// block takes part, or else the current region's threads.
    Gather { slot: u32, whole_block: bool },
}

/// The slot of a thread that puts no value in a gather.
pub const NO_SLOT: u32 = 64;

const GATHER: u16 = 1 << 14;
const WHOLE_BLOCK: u16 = 1 << 13;

impl Step {
    /// A plain distance decodes as a shuffle down, so programs can still call the shuffles
    /// directly.
    #[inline(always)]
    pub fn encode(self) -> u16 {
        let field = |number: u32| (number % 64) as u16;
        match self {
            Self::Down { distance, callers } => field(distance) | (field(callers) << 6),
            Self::Gather { slot, whole_block } => {
                GATHER | (WHOLE_BLOCK * u16::from(whole_block)) | (slot % (2 * NO_SLOT)) as u16
            }
        }
    }

    #[inline(always)]
    pub fn decode(offset: u16) -> Self {
        let (low, callers) = (u32::from(offset % 64), u32::from(offset >> 6) % 64);
        match offset & GATHER {
            0 => Self::Down {
                distance: low,
                callers: if callers == 0 { warp_width() } else { callers },
            },
            _ => Self::Gather {
                slot: u32::from(offset) % (2 * NO_SLOT),
                whole_block: offset & WHOLE_BLOCK != 0,
            },
        }
    }

    /// Moves one piece, of at most 8 bytes.
    #[inline(always)]
    pub fn carry<P: Copy>(self, piece: MaybeUninit<P>) -> MaybeUninit<P> {
        const { assert!(size_of::<P>() <= 8) };
        match self {
            Self::Down { distance, callers } => {
                let lanes = LaneMask::first(callers);
                // SAFETY: any bits are a `MaybeUninit`.
                unsafe { warp::shuffle_down(lanes, piece, distance, callers - 1) }
            }
            Self::Gather { slot, whole_block } => {
                let barrier = || {
                    if whole_block {
                        Target::aligned_barrier()
                    } else {
                        team::part_of_block_barrier()
                    }
                };
                let place = |slot| gathered().at(slot).address().cast::<MaybeUninit<P>>();
                if slot < NO_SLOT {
                    // SAFETY: the slot is this thread's alone until the barrier.
                    unsafe { place(slot).write(piece) }
                }
                // The slots are written before they are read.
                barrier();
                // SAFETY: nobody writes between the barriers.
                let piece = unsafe { place(mapping::thread()).read() };
                // They are read before the next piece is written.
                barrier();
                piece
            }
        }
    }
}
