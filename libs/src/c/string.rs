//! `<string.h>` and `<strings.h>`, in the "C" locale.

use core::ptr::{self, null_mut};

use super::memory::check_room;
use crate::bytes::{slice, text, text_up_to};
use crate::runtime::malloc;

/// Where `strtok` goes on. C gives all threads the same one.
static mut NEXT_TOKEN: *mut u8 = null_mut();

fn address(start: *const u8, found: Option<usize>) -> *mut u8 {
    found.map_or(null_mut(), |at| start.wrapping_add(at).cast_mut())
}

/// # Safety
/// Each has a NUL or `most` bytes.
unsafe fn compare(left: *const u8, right: *const u8, most: usize, fold: impl Fn(u8) -> u8) -> i32 {
    for at in 0..most {
        // SAFETY: neither has ended.
        let (left, right) = unsafe { (fold(*left.add(at)), fold(*right.add(at))) };
        if left != right || left == 0 {
            return i32::from(left) - i32::from(right);
        }
    }
    0
}

/// How many bytes at the start are `inside` the set, or outside it. It reads no further than that,
/// so that splitting a text costs no more than its length.
///
/// # Safety
/// `start` is a C string.
unsafe fn span(start: *const u8, set: &[u8], inside: bool) -> usize {
    // SAFETY: the count stops at the NUL.
    let bytes = (0..).map(|at| unsafe { *start.add(at) });
    let is_member = |byte| {
        set.iter()
            .fold(false, |found, &member| found | (member == byte))
    };
    bytes
        .take_while(|&byte| byte != 0 && is_member(byte) == inside)
        .count()
}

fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let last = haystack.len().checked_sub(needle.len())?;
    (0..last + 1).find(|&at| haystack.iter().skip(at).zip(needle).all(|(a, b)| a == b))
}

/// Writes `text` and a NUL, and returns the NUL's address.
///
/// # Safety
/// `to` has room, apart from `text`.
unsafe fn put(to: *mut u8, text: &[u8]) -> *mut u8 {
    // SAFETY: the caller vouches for the room.
    unsafe {
        ptr::copy_nonoverlapping(text.as_ptr(), to, text.len());
        *to.add(text.len()) = 0;
        to.add(text.len())
    }
}

fn duplicate(text: &[u8]) -> *mut u8 {
    let copy = malloc(text.len() + 1);
    if !copy.is_null() {
        // SAFETY: the block is new, and large enough.
        unsafe { put(copy, text) };
    }
    copy
}

export! {
    fn strlen(start: *const u8) -> usize { text(start).len() }
    fn strnlen(start: *const u8, most: usize) -> usize { text_up_to(start, most).len() }

    fn strcmp(left: *const u8, right: *const u8) -> i32 { compare(left, right, usize::MAX, |byte| byte) }
    fn strcoll(left: *const u8, right: *const u8) -> i32 { strcmp(left, right) }
    fn strncmp(left: *const u8, right: *const u8, most: usize) -> i32 { compare(left, right, most, |byte| byte) }
    fn strcasecmp(left: *const u8, right: *const u8) -> i32 { strncasecmp(left, right, usize::MAX) }
    fn strncasecmp(left: *const u8, right: *const u8, most: usize) -> i32 {
        compare(left, right, most, |byte| byte.to_ascii_lowercase())
    }
    fn bcmp(left: *const u8, right: *const u8, bytes: usize) -> i32 {
        (0..bytes).any(|at| *left.add(at) != *right.add(at)).into()
    }

    fn stpcpy(to: *mut u8, from: *const u8) -> *mut u8 { put(to, text(from)) }
    fn strcpy(to: *mut u8, from: *const u8) -> *mut u8 {
        put(to, text(from));
        to
    }
    fn stpncpy(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
        let length = text_up_to(from, bytes).len();
        (0..bytes).for_each(|at| *to.add(at) = if at < length { *from.add(at) } else { 0 });
        to.add(length)
    }
    fn strncpy(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
        stpncpy(to, from, bytes);
        to
    }
    fn strcat(to: *mut u8, from: *const u8) -> *mut u8 { strncat(to, from, usize::MAX) }
    fn strncat(to: *mut u8, from: *const u8, most: usize) -> *mut u8 {
        put(to.add(text(to).len()), text_up_to(from, most));
        to
    }
    fn strxfrm(to: *mut u8, from: *const u8, room: usize) -> usize {
        let from = text(from);
        if from.len() < room {
            put(to, from);
        }
        from.len()
    }
    fn memccpy(to: *mut u8, from: *const u8, last: i32, most: usize) -> *mut u8 {
        let copy_one = |&at: &usize| {
            *to.add(at) = *from.add(at);
            *from.add(at) == last as u8
        };
        address(to, (0..most).find(copy_one).map(|at| at + 1))
    }
    fn strdup(from: *const u8) -> *mut u8 { duplicate(text(from)) }
    fn strndup(from: *const u8, most: usize) -> *mut u8 { duplicate(text_up_to(from, most)) }

    fn memchr(start: *const u8, wanted: i32, bytes: usize) -> *mut u8 {
        address(start, (0..bytes).find(|&at| *start.add(at) == wanted as u8))
    }
    fn memrchr(start: *const u8, wanted: i32, bytes: usize) -> *mut u8 {
        address(start, (0..bytes).rfind(|&at| *start.add(at) == wanted as u8))
    }
    fn strchrnul(start: *const u8, wanted: i32) -> *mut u8 {
        start.add(span(start, &[wanted as u8], false)).cast_mut()
    }
    fn strchr(start: *const u8, wanted: i32) -> *mut u8 {
        let found = strchrnul(start, wanted);
        if *found == wanted as u8 { found } else { null_mut() }
    }
    fn strrchr(start: *const u8, wanted: i32) -> *mut u8 { memrchr(start, wanted, text(start).len() + 1) }
    fn strstr(haystack: *const u8, needle: *const u8) -> *mut u8 {
        address(haystack, find(text(haystack), text(needle)))
    }
    fn memmem(haystack: *const u8, bytes: usize, needle: *const u8, needle_bytes: usize) -> *mut u8 {
        address(haystack, find(slice(haystack, bytes), slice(needle, needle_bytes)))
    }
    fn strspn(start: *const u8, set: *const u8) -> usize { span(start, text(set), true) }
    fn strcspn(start: *const u8, set: *const u8) -> usize { span(start, text(set), false) }
    fn strpbrk(start: *const u8, set: *const u8) -> *mut u8 {
        address(start, Some(span(start, text(set), false)).filter(|&at| *start.add(at) != 0))
    }

    fn strtok(start: *mut u8, separators: *const u8) -> *mut u8 { strtok_r(start, separators, &raw mut NEXT_TOKEN) }
    fn strtok_r(start: *mut u8, separators: *const u8, next: *mut *mut u8) -> *mut u8 {
        let start = if start.is_null() { *next } else { start };
        let token = start.add(span(start, text(separators), true));
        let end = token.add(span(token, text(separators), false));
        *next = end;
        if *end != 0 {
            (*end, *next) = (0, end.add(1));
        }
        if token == end { null_mut() } else { token }
    }
    fn strsep(next: *mut *mut u8, separators: *const u8) -> *mut u8 {
        let token = *next;
        if !token.is_null() {
            *next = strpbrk(token, separators);
            if !(*next).is_null() {
                (**next, *next) = (0, (*next).add(1));
            }
        }
        token
    }

    /// It knows the numbers that device code can set.
    fn strerror(number: i32) -> *const core::ffi::c_char {
        match number {
            0 => c"Success",
            12 => c"Cannot allocate memory",
            22 => c"Invalid argument",
            33 => c"Numerical argument out of domain",
            34 => c"Numerical result out of range",
            _ => c"Unknown error",
        }
        .as_ptr()
    }

    fn __strcpy_chk(to: *mut u8, from: *const u8, room: usize) -> *mut u8 {
        check_room(text(from).len() + 1, room);
        strcpy(to, from)
    }
    fn __strncpy_chk(to: *mut u8, from: *const u8, bytes: usize, room: usize) -> *mut u8 {
        check_room(bytes, room);
        strncpy(to, from, bytes)
    }
    fn __strcat_chk(to: *mut u8, from: *const u8, room: usize) -> *mut u8 { __strncat_chk(to, from, usize::MAX, room) }
    fn __strncat_chk(to: *mut u8, from: *const u8, most: usize, room: usize) -> *mut u8 {
        check_room(text(to).len() + text_up_to(from, most).len() + 1, room);
        strncat(to, from, most)
    }
}
