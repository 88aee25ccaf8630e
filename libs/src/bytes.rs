//! Raw memory: copies, C strings and the heap.

use crate::runtime::malloc;
use crate::stop::stop;

/// Copies as `memmove` does, by the widest word that the addresses allow. A GPU cannot load a word
/// that is not aligned, so its back end would copy single bytes.
///
/// # Safety
/// Both places have `bytes` bytes.
#[inline]
pub unsafe fn copy(to: *mut u8, from: *const u8, bytes: usize) {
    unsafe fn by_words<Word>(to: *mut u8, from: *const u8, bytes: usize) {
        let count = bytes / size_of::<Word>();
        let backwards = to.addr().wrapping_sub(from.addr()) < bytes;
        for step in 0..count {
            let at = if backwards { count - 1 - step } else { step };
            // SAFETY: the caller vouches for the places and their alignment.
            unsafe {
                to.cast::<Word>()
                    .add(at)
                    .write(from.cast::<Word>().add(at).read())
            };
        }
    }
    use core::mem::MaybeUninit;
    // SAFETY: both addresses and the length are multiples of the word's size.
    unsafe {
        match (to.addr() | from.addr() | bytes).trailing_zeros() {
            3.. => by_words::<MaybeUninit<u64>>(to, from, bytes),
            2 => by_words::<MaybeUninit<u32>>(to, from, bytes),
            _ => by_words::<MaybeUninit<u8>>(to, from, bytes),
        }
    }
}

/// The `length` bytes at `start`, which may be null if there are none.
///
/// # Safety
/// They exist, and nothing changes them while the slice lives.
pub unsafe fn slice<'a>(start: *const u8, length: usize) -> &'a [u8] {
    match length {
        0 => &[],
        // SAFETY: the caller vouches for them.
        _ => unsafe { core::slice::from_raw_parts(start, length) },
    }
}

/// A C string without its NUL, cut at `most` bytes.
///
/// # Safety
/// `start` has a NUL or `most` bytes, and nothing changes them while the slice lives.
pub unsafe fn text_up_to<'a>(start: *const u8, most: usize) -> &'a [u8] {
    // SAFETY: nothing past the NUL is read.
    unsafe {
        slice(
            start,
            (0..most).take_while(|&at| *start.add(at) != 0).count(),
        )
    }
}

/// A C string without its NUL.
///
/// # Safety
/// `start` is a C string, and nothing changes it while the slice lives.
pub unsafe fn text<'a>(start: *const u8) -> &'a [u8] {
    // SAFETY: the same contract.
    unsafe { text_up_to(start, usize::MAX) }
}

/// A block from `malloc`, or the end of the kernel. Even an empty one has an address.
pub fn allocate(bytes: usize) -> *mut u8 {
    let block = malloc(bytes.max(1));
    if block.is_null() {
        out_of_memory(bytes);
    }
    block
}

/// Stops the kernel because `malloc` gave null.
pub fn out_of_memory(bytes: usize) -> ! {
    stop!(
        "no device memory is left for %u bytes. Link with a larger --heap-size or, for C and C++ on \
         NVIDIA, raise LIBOMPTARGET_HEAP_SIZE",
        bytes
    )
}
