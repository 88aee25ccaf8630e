//! `strto*` and `ato*`, and the `errno` through which they report.

use core::mem::MaybeUninit;
use core::ptr::null_mut;
use core::str::FromStr;

use super::ctype::is_space;
use crate::{bytes, runtime};

const INVALID: i32 = 22;
const OUT_OF_RANGE: i32 = 34;
const MAX_THREADS: usize = 1024;

/// Each thread's `errno`. The optimiser removes it from a program that never reads it.
#[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.shared"))]
static mut ERRNO: MaybeUninit<[i32; MAX_THREADS]> = MaybeUninit::uninit();

fn errno() -> *mut i32 {
    let all = (&raw mut ERRNO).cast::<i32>();
    all.wrapping_add(runtime::thread(0) as usize % MAX_THREADS)
}

fn report(error: i32) {
    // SAFETY: the place is this thread's.
    unsafe { *errno() = error };
}

/// A place in a C string. It never moves past the NUL.
#[derive(Clone, Copy)]
struct Cursor(*const u8);

impl Cursor {
    fn take<T>(&mut self, read: impl Fn(u8) -> Option<T>) -> Option<T> {
        // SAFETY: the place is in the string.
        let found = Some(unsafe { *self.0 })
            .filter(|&byte| byte != 0)
            .and_then(read)?;
        self.0 = self.0.wrapping_add(1);
        Some(found)
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        self.take(|byte| wanted(byte).then_some(())).is_some()
    }

    /// Takes all of `word` in either case, or nothing.
    fn take_word(&mut self, word: &[u8]) -> bool {
        let mut ahead = *self;
        let mut letters = word.iter();
        let found = letters.all(|letter| ahead.take_if(|byte| byte.eq_ignore_ascii_case(letter)));
        if found {
            *self = ahead;
        }
        found
    }

    fn take_digit(&mut self, radix: u32) -> Option<u64> {
        let value = |byte| char::from(byte).to_digit(36);
        self.take(|byte| value(byte).filter(|&digit| digit < radix).map(u64::from))
    }

    /// Takes a sign, and says whether it is a minus.
    fn take_sign(&mut self) -> bool {
        !self.take_word(b"+") && self.take_word(b"-")
    }

    /// Takes `prefix` only if a digit follows it, perhaps after a point.
    fn take_prefix(&mut self, prefix: &[u8], radix: u32, allows_point: bool) -> bool {
        let mut ahead = *self;
        let has_prefix = ahead.take_word(prefix);
        _ = allows_point && ahead.take_word(b".");
        has_prefix && ahead.take_digit(radix).is_some() && self.take_word(prefix)
    }

    /// Takes an exponent that starts with `letter`. It is 0 if there is none.
    fn take_exponent(&mut self, letter: &[u8]) -> i64 {
        let (mut ahead, mut size) = (*self, 0);
        if ahead.take_word(letter) {
            let sign = if ahead.take_sign() { -1 } else { 1 };
            while let Some(digit) = ahead.take_digit(10) {
                (size, *self) = ((size * 10 + digit as i64).min(1 << 40), ahead);
            }
            size *= sign;
        }
        size
    }

    /// Takes digits with at most one point, and tells `each` whether a digit follows that.
    fn take_significand(&mut self, radix: u32, mut each: impl FnMut(u64, bool)) {
        let mut is_fraction = false;
        loop {
            match self.take_digit(radix) {
                Some(digit) => each(digit, is_fraction),
                None if !is_fraction && self.take_word(b".") => is_fraction = true,
                None => return,
            }
        }
    }
}

/// Reads blanks, a sign and whatever `read` takes, and tells the caller where that ended.
///
/// # Safety
/// `start` is a C string, and `end` is null or can be written.
unsafe fn scan<T: Default>(
    start: *const u8,
    end: *mut *const u8,
    read: impl FnOnce(&mut Cursor, bool) -> Option<T>,
) -> T {
    let mut cursor = Cursor(start);
    while cursor.take_if(is_space) {}
    let negative = cursor.take_sign();
    let found = read(&mut cursor, negative);
    // SAFETY: the caller vouches for `end`.
    if let Some(end) = unsafe { end.as_mut() } {
        *end = if found.is_some() { cursor.0 } else { start };
    }
    found.unwrap_or_default()
}

#[inline(never)]
fn integer(cursor: &mut Cursor, negative: bool, base: i32, signed: bool, c23: bool) -> Option<u64> {
    let radix = match base {
        0 | 16 if cursor.take_prefix(b"0x", 16, false) => 16,
        0 | 2 if c23 && cursor.take_prefix(b"0b", 2, false) => 2,
        0 if { *cursor }.take_word(b"0") => 8,
        0 => 10,
        2..=36 => base as u32,
        _ => {
            report(INVALID);
            return None;
        }
    };
    let mut size = Some(cursor.take_digit(radix)?);
    while let Some(digit) = cursor.take_digit(radix) {
        size = size.and_then(|size| size.checked_mul(radix.into())?.checked_add(digit));
    }
    let limit = match signed {
        true => i64::MAX as u64 + u64::from(negative),
        false => u64::MAX,
    };
    Some(match size.filter(|&size| size <= limit) {
        Some(size) if negative => size.wrapping_neg(),
        Some(size) => size,
        None => {
            report(OUT_OF_RANGE);
            limit
        }
    })
}

/// `f32` or `f64`.
trait Real: FromStr + Into<f64> {
    const PRECISION: i64;
    /// The smallest number is 2 to this power.
    const LEAST_POWER: i64;
    const MAX: f64;
}

impl Real for f32 {
    const PRECISION: i64 = 24;
    const LEAST_POWER: i64 = -149;
    const MAX: f64 = f32::MAX as f64;
}

impl Real for f64 {
    const PRECISION: i64 = 53;
    const LEAST_POWER: i64 = -1074;
    const MAX: f64 = f64::MAX;
}

/// The number after `0x`, rounded once, and whether that was exact.
fn hexadecimal<T: Real>(cursor: &mut Cursor) -> (f64, bool) {
    let (mut bits, mut power) = (0_u64, 0_i64);
    cursor.take_significand(16, |digit, is_fraction| {
        let fits = bits >> 58 == 0;
        // The lowest bit remembers the digits that do not fit.
        bits = if fits {
            bits << 4 | digit
        } else {
            bits | u64::from(digit != 0)
        };
        power += 4 * (i64::from(!fits) - i64::from(is_fraction));
    });
    power += cursor.take_exponent(b"p");
    let length = i64::from(64 - bits.leading_zeros());
    let dropped = (length - T::PRECISION).max(T::LEAST_POWER - power);
    let (kept, is_exact) = match dropped {
        ..=0 => (bits, true),
        64.. => (0, bits == 0),
        _ => (
            (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped,
            i64::from(bits.trailing_zeros()) >= dropped,
        ),
    };
    let power = (power + dropped.max(0)).clamp(-5000, 5000);
    (libm::scalbn(kept as f64, power as i32), is_exact)
}

/// The decimal number, and whether it is exactly zero.
fn decimal<T: Real>(cursor: &mut Cursor) -> Option<(f64, bool)> {
    let (start, mut is_zero) = (cursor.0, true);
    cursor.take_significand(10, |digit, _| is_zero &= digit == 0);
    cursor.take_exponent(b"e");
    // SAFETY: the cursor has passed these bytes, and they are ASCII.
    let text = unsafe {
        core::str::from_utf8_unchecked(bytes::slice(start, cursor.0.addr() - start.addr()))
    };
    Some((text.parse::<T>().ok()?.into(), is_zero))
}

#[inline(never)]
fn real<T: Real>(cursor: &mut Cursor, negative: bool) -> Option<f64> {
    let size = if cursor.take_word(b"inf") {
        cursor.take_word(b"inity");
        f64::INFINITY
    } else if cursor.take_word(b"nan") {
        let mut ahead = *cursor;
        if ahead.take_word(b"(") {
            while ahead.take_if(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {}
            if ahead.take_word(b")") {
                *cursor = ahead;
            }
        }
        f64::NAN
    } else {
        let (size, is_exact) = match cursor.take_prefix(b"0x", 16, true) {
            true => hexadecimal::<T>(cursor),
            false => decimal::<T>(cursor)?,
        };
        let least_normal = libm::scalbn(1.0, (T::LEAST_POWER + T::PRECISION - 1) as i32);
        if size > T::MAX || size < least_normal && !is_exact {
            report(OUT_OF_RANGE);
        }
        size
    };
    Some(if negative { -size } else { size })
}

/// glibc's headers choose the `__isoc23_` names for C23 and C++, which also read `0b`.
macro_rules! integers {
    ($($($name:ident)*: signed $signed:literal, c23 $c23:literal;)*) => {$(
        export! {$(
            fn $name(start: *const u8, end: *mut *const u8, base: i32) -> u64 {
                scan(start, end, |cursor, negative| integer(cursor, negative, base, $signed, $c23))
            }
        )*}
    )*};
}

integers! {
    strtol strtoll strtoimax: signed true, c23 false;
    strtoul strtoull strtoumax: signed false, c23 false;
    __isoc23_strtol __isoc23_strtoll __isoc23_strtoimax: signed true, c23 true;
    __isoc23_strtoul __isoc23_strtoull __isoc23_strtoumax: signed false, c23 true;
}

export! {
    fn __errno_location() -> *mut i32 { errno() }

    fn strtod(start: *const u8, end: *mut *const u8) -> f64 { scan(start, end, real::<f64>) }
    fn strtof(start: *const u8, end: *mut *const u8) -> f32 { scan(start, end, real::<f32>) as f32 }

    fn atoi(start: *const u8) -> i32 { strtol(start, null_mut(), 10) as i32 }
    fn atol(start: *const u8) -> u64 { strtol(start, null_mut(), 10) }
    fn atoll(start: *const u8) -> u64 { strtol(start, null_mut(), 10) }
    fn atof(start: *const u8) -> f64 { strtod(start, null_mut()) }
}
