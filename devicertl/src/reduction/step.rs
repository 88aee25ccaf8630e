//! One move of values between threads.
//!
//! The compiler's callback moves a reduction's variables by calling back `__kmpc_shuffle_*` with
//! an offset of our choice. A step is written into that offset, so the same callback can carry
//! values between warps too.

use core::mem::MaybeUninit;

use crate::arch::{Gpu, LaneMask, Target};
use crate::mapping::storage::team_cell;
use crate::mapping::warp_width;
use crate::state::team;
use crate::sync::warp;

/// The values that one gather can carry.
pub const SLOTS: u32 = 32;

team_cell! {
    /// Written, then read, each before a barrier of the gather.
    gathered: [MaybeUninit<u64>; SLOTS as usize]
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    /// Each lane gets the value of the lane `distance` above. The warp's first `callers` lanes take
    /// part, and with `whole_block` it has no others.
    Down {
        distance: u32,
        callers: u32,
        whole_block: bool,
    },
    /// Each thread puts its value in `slot`, unless that is [`SLOTS`], and lane `n` gets slot `n`.
    /// The whole block takes part, or else the current region's threads.
    Gather { slot: u32, whole_block: bool },
}

const GATHER: u16 = 1 << 14;
const PART_OF_BLOCK: u16 = 1 << 13;

impl Step {
    /// A plain distance stands for itself, so other callers of the shuffles are served too.
    #[inline(always)]
    pub fn encode(self) -> u16 {
        let (bits, whole_block) = match self {
            Self::Down {
                distance,
                callers,
                whole_block,
            } => {
                let absent = (warp_width() - callers) % 64;
                (((distance % 64) | (absent << 6)) as u16, whole_block)
            }
            Self::Gather { slot, whole_block } => (GATHER | (slot % 64) as u16, whole_block),
        };
        if whole_block {
            bits
        } else {
            bits | PART_OF_BLOCK
        }
    }

    #[inline(always)]
    pub fn decode(offset: u16) -> Self {
        let (low, absent) = (u32::from(offset % 64), u32::from(offset >> 6) % 64);
        let whole_block = offset & PART_OF_BLOCK == 0;
        match offset & GATHER {
            0 => Self::Down {
                distance: low,
                callers: warp_width() - absent,
                whole_block,
            },
            _ => Self::Gather {
                slot: low,
                whole_block,
            },
        }
    }

    /// Moves one piece, of at most 8 bytes.
    #[inline(always)]
    pub fn carry<P: Copy>(self, piece: MaybeUninit<P>) -> MaybeUninit<P> {
        const { assert!(size_of::<P>() <= 8) };
        match self {
            Self::Down {
                distance,
                callers,
                whole_block,
            } => {
                // A constant mask is cheaper, and may name lanes that were never launched.
                let lanes = if whole_block {
                    LaneMask::ALL
                } else {
                    LaneMask::first(callers)
                };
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
                if slot < SLOTS {
                    // SAFETY: the slot is this thread's alone until the barrier.
                    unsafe { place(slot).write(piece) }
                }
                // The slots are written before they are read.
                barrier();
                // SAFETY: nobody writes between the barriers.
                let piece = unsafe { place(Target::lane()).read() };
                // They are read before the next piece is written.
                barrier();
                piece
            }
        }
    }
}
