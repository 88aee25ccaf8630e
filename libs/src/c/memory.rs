//! Copies of memory. They are a member of their own, because on AMD nearly any C++ calls them.

use core::ptr;

use crate::stop::stop;

/// `_FORTIFY_SOURCE` says how much `room` a call may write to.
pub(super) fn check_room(bytes: usize, room: usize) {
    if bytes > room {
        stop!("buffer overflow: %u bytes do not fit in %u", bytes, room);
    }
}

// These become LLVM's intrinsics, which each back end expands in place.
export! {
    fn memcpy(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
        ptr::copy_nonoverlapping(from, to, bytes);
        to
    }

    fn memmove(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
        ptr::copy(from, to, bytes);
        to
    }

    fn mempcpy(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
        ptr::copy_nonoverlapping(from, to, bytes);
        to.add(bytes)
    }

    fn bcopy(from: *const u8, to: *mut u8, bytes: usize) { ptr::copy(from, to, bytes) }
    fn bzero(to: *mut u8, bytes: usize) { to.write_bytes(0, bytes) }

    fn __memcpy_chk(to: *mut u8, from: *const u8, bytes: usize, room: usize) -> *mut u8 {
        check_room(bytes, room);
        memcpy(to, from, bytes)
    }

    fn __memmove_chk(to: *mut u8, from: *const u8, bytes: usize, room: usize) -> *mut u8 {
        check_room(bytes, room);
        memmove(to, from, bytes)
    }

    fn __memset_chk(to: *mut u8, value: i32, bytes: usize, room: usize) -> *mut u8 {
        check_room(bytes, room);
        to.write_bytes(value as u8, bytes);
        to
    }
}
