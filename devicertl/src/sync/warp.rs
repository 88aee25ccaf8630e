//! Collectives within a warp, over any `Copy` type. Every lane in `lanes` makes the same call.

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;

use crate::arch::{Gpu, LaneMask, Target, Word, freeze};

/// Rebuilds `value` from what `carry` makes of each of its pieces, which are the size of `P`.
///
/// The result is a `T` only if `carry` gives the same pieces of some other `T`.
#[inline(always)]
pub fn map_pieces<T: Copy, P>(
    value: T,
    mut carry: impl FnMut(MaybeUninit<P>) -> MaybeUninit<P>,
) -> MaybeUninit<T> {
    let mut value = MaybeUninit::new(value);
    let mut start = 0;
    while start < size_of::<T>() {
        let bytes = size_of::<P>().min(size_of::<T>() - start);
        let mut piece = MaybeUninit::<P>::zeroed();
        // SAFETY: the bytes lie in both `value` and `piece`.
        unsafe {
            let place = value.as_mut_ptr().cast::<u8>().add(start);
            copy_nonoverlapping(place, piece.as_mut_ptr().cast(), bytes);
            copy_nonoverlapping(carry(piece).as_ptr().cast(), place, bytes);
        }
        start += size_of::<P>();
    }
    value
}

/// `value`, with some fixed number in each byte that is uninitialised.
///
/// A thread that reads what another should have written cannot know that it did, or that it wrote
/// the same type. After this the bytes are at worst wrong, and never undefined.
#[inline(always)]
pub fn frozen<T: Copy>(value: MaybeUninit<T>) -> MaybeUninit<T> {
    // SAFETY: any bits are a `MaybeUninit`.
    unsafe { map_pieces(value, |word| Word::new(freeze(word))).assume_init() }
}

/// The `value` of lane `from`.
///
/// # Safety
/// `from` is one of `lanes`, or any bits are a `T`.
#[inline(always)]
pub unsafe fn shuffle<T: Copy>(lanes: LaneMask, value: T, from: u32) -> T {
    // SAFETY: the pieces are those of that lane's value.
    unsafe { map_pieces(value, |word: Word| Target::shuffle(lanes, word, from)).assume_init() }
}

/// The same where every lane names the same `from`.
///
/// # Safety
/// `from` is one of `lanes`, or any bits are a `T`.
#[inline(always)]
pub unsafe fn broadcast<T: Copy>(lanes: LaneMask, value: T, from: u32) -> T {
    // SAFETY: the pieces are those of that lane's value.
    unsafe { map_pieces(value, |word: Word| Target::broadcast(lanes, word, from)).assume_init() }
}

/// The `value` of the lane `distance` above, or this lane's own if that lies above lane `last`.
///
/// # Safety
/// The lanes up to `last` are among `lanes`, or any bits are a `T`.
#[inline(always)]
pub unsafe fn shuffle_down<T: Copy>(lanes: LaneMask, value: T, distance: u32, last: u32) -> T {
    let carry = |word: Word| Target::shuffle_down(lanes, word, distance, last);
    // SAFETY: the pieces are those of one lane's value.
    unsafe { map_pieces(value, carry).assume_init() }
}

/// Those of `lanes` whose `key` has the same low `bits` as this lane's.
#[inline(always)]
pub fn matching(lanes: LaneMask, key: u32, bits: u32) -> LaneMask {
    (0..bits).fold(lanes, |same, bit| {
        let set = key >> bit & 1 == 1;
        let voters = Target::ballot(lanes, set);
        same & if set { voters } else { !voters }
    })
}
