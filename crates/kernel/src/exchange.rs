//! Hands values of any size from warp to warp.

use core::mem::MaybeUninit;

use devicertl::arch::{Gpu, MAX_THREADS, MIN_WARP_WIDTH, Target};
use devicertl::sync::warp::{frozen, map_pieces};

/// One for each warp of the largest team.
const SLOTS: usize = (MAX_THREADS / MIN_WARP_WIDTH) as usize;

/// A static cannot be generic, so a value travels in pieces.
type Piece = MaybeUninit<u64>;

/// Puts `value` in the slot `to`, if there is one, and gives what another thread put in the slot
/// `from`. The whole team calls it, with at most one writer for each slot.
///
/// Every byte of the result is initialised, even if no thread wrote the slot or one passed another
/// type.
pub fn through_slots<T: Copy>(value: T, to: Option<usize>, from: usize) -> MaybeUninit<T> {
    #[unsafe(link_section = ".devicertl.shared")]
    static mut PIECES: [Piece; SLOTS] = [Piece::uninit(); SLOTS];
    let slots = (&raw mut PIECES).cast::<Piece>();
    map_pieces(value, |piece: Piece| {
        if let Some(to) = to {
            // SAFETY: it is in the array, and this thread alone writes it before the barrier.
            unsafe { slots.add(to % SLOTS).write(piece) };
        }
        // Orders the writes before the reads.
        Target::barrier();
        // SAFETY: it is in the array, and nobody writes between the barriers.
        let piece = unsafe { slots.add(from % SLOTS).read() };
        // Orders the reads before the next writes.
        Target::barrier();
        frozen(piece)
    })
}
