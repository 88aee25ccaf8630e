//! `snprintf` and its kin.

use core::ffi::c_void;

use super::memory::check_room;
use crate::arch::ARGUMENT_ALIGNMENT;
use crate::bytes;
use crate::decimal::{Decimal, digit_at, digit_count};
use crate::stop::stop;

/// A `va_list`.
struct Arguments(*const u8);

impl Arguments {
    /// # Safety
    /// The next argument is a `T`.
    unsafe fn next<T: Copy>(&mut self) -> T {
        let alignment = size_of::<T>().min(ARGUMENT_ALIGNMENT);
        let at = self.0.map_addr(|at| at.next_multiple_of(alignment));
        self.0 = at.wrapping_add(size_of::<T>());
        // SAFETY: the caller vouches for it.
        unsafe { at.cast::<T>().read_unaligned() }
    }
}

/// What stands between `%` and the conversion's letter.
#[derive(Default)]
struct Options {
    left: bool,
    zeros: bool,
    alternate: bool,
    upper_case: bool,
    /// What a number that is not negative starts with.
    plus: &'static [u8],
    width: i32,
    precision: Option<i32>,
}

impl Options {
    fn sign(&self, negative: bool) -> &'static [u8] {
        if negative { b"-" } else { self.plus }
    }
}

/// The caller's buffer. It counts what does not fit.
struct Output {
    start: *mut u8,
    room: usize,
    length: usize,
}

impl Output {
    #[inline(never)]
    fn push(&mut self, byte: u8) {
        if self.length < self.room {
            // SAFETY: the buffer has `room` bytes.
            unsafe { *self.start.add(self.length) = byte };
        }
        self.length += 1;
    }

    fn repeat(&mut self, byte: u8, count: i32) {
        (0..count).for_each(|_| self.push(byte));
    }

    fn push_letter(&mut self, letter: u8, options: &Options) {
        let is_upper = options.upper_case || !letter.is_ascii_uppercase();
        self.push(if is_upper { letter } else { letter | 0x20 });
    }

    /// Starts a field whose body has `length` bytes. Returns how many blanks must follow that.
    #[inline(never)]
    fn open(&mut self, options: &Options, sign: &[u8], prefix: &[u8], length: i32) -> i32 {
        let spare = options.width - length - (sign.len() + prefix.len()) as i32;
        let (blanks, zeros, after) = match options {
            Options { left: true, .. } => (0, 0, spare),
            Options { zeros: true, .. } => (0, spare, 0),
            _ => (spare, 0, 0),
        };
        self.repeat(b' ', blanks);
        for &letter in sign.iter().chain(prefix) {
            self.push_letter(letter, options);
        }
        self.repeat(b'0', zeros);
        after
    }

    #[inline(never)]
    fn push_digits(&mut self, number: u64, radix: u32, count: i32, options: &Options) {
        for place in (0..count).rev() {
            self.push_letter(digit_at(number, radix, place), options);
        }
    }

    #[inline(never)]
    fn text(&mut self, mut options: Options, sign: &[u8], text: &[u8]) {
        options.zeros = false;
        let after = self.open(&options, sign, b"", text.len() as i32);
        text.iter().for_each(|&byte| self.push(byte));
        self.repeat(b' ', after);
    }

    #[inline(never)]
    fn integer(&mut self, mut options: Options, sign: &[u8], number: u64, radix: u32) {
        options.zeros &= options.precision.is_none();
        let digits = digit_count(number, radix) + i32::from(options.alternate && radix == 8);
        let digits = digits.max(options.precision.unwrap_or(1));
        let prefix: &[u8] = match radix {
            16 if options.alternate && number != 0 => b"0X",
            _ => b"",
        };
        let after = self.open(&options, sign, prefix, digits);
        self.push_digits(number, radix, digits, &options);
        self.repeat(b' ', after);
    }

    fn exponent(&mut self, letter: u8, exponent: i32, digits: i32, options: &Options) {
        self.push_letter(letter, options);
        self.push(if exponent < 0 { b'-' } else { b'+' });
        self.push_digits(exponent.unsigned_abs().into(), 10, digits, options);
    }

    /// `%e`, `%f` or `%g`.
    #[inline(never)]
    fn decimal(&mut self, options: Options, conversion: u8, x: f64) {
        let mut exact = Decimal::ZERO;
        exact.set_exact(x);
        let precision = options.precision.unwrap_or(6);
        let kept = match conversion {
            b'f' => exact.point().saturating_add(precision),
            b'e' => precision.saturating_add(1),
            _ => precision.max(1),
        };
        let number = exact.rounded(kept);
        let exponent = if x == 0.0 { 0 } else { number.point() - 1 };
        let is_fixed = conversion == b'f' || conversion == b'g' && (-4..kept).contains(&exponent);
        let point = if is_fixed { exponent + 1 } else { 1 };
        let decimals = match conversion {
            b'g' if options.alternate => kept - point,
            b'g' => (number.length() - point).max(0),
            _ => precision,
        };
        let has_point = decimals > 0 || options.alternate;
        let exponent_digits = digit_count(exponent.unsigned_abs().into(), 10).max(2);
        let ending = if is_fixed { 0 } else { 2 + exponent_digits };
        let length = point.max(1) + i32::from(has_point) + decimals + ending;

        let after = self.open(&options, options.sign(x.is_sign_negative()), b"", length);
        (point.min(1) - 1..point).for_each(|index| self.push(number.digit(index)));
        self.repeat(b'.', has_point.into());
        (point..point + decimals).for_each(|index| self.push(number.digit(index)));
        if !is_fixed {
            self.exponent(b'E', exponent, exponent_digits, &options);
        }
        self.repeat(b' ', after);
    }

    /// `%a`.
    #[inline(never)]
    fn hexadecimal(&mut self, options: Options, x: f64) {
        let field = (x.to_bits() >> 52) as i32 & 0x7ff;
        let bits = x.to_bits() << 12 >> 12 | u64::from(field != 0) << 52;
        let exponent = if x == 0.0 { 0 } else { field.max(1) - 1023 };
        let needed = 13 - bits.trailing_zeros().min(52) as i32 / 4;
        let decimals = options.precision.unwrap_or(needed);
        let shown = decimals.min(13);
        let bits = match 4 * (13 - shown) {
            0 => bits,
            // A tie goes to the even digit.
            dropped => (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped,
        };
        let has_point = decimals > 0 || options.alternate;
        let exponent_digits = digit_count(exponent.unsigned_abs().into(), 10).max(1);
        let length = 1 + i32::from(has_point) + decimals + 2 + exponent_digits;

        let after = self.open(&options, options.sign(x.is_sign_negative()), b"0X", length);
        self.push_digits(bits >> (4 * shown), 16, 1, &options);
        self.repeat(b'.', has_point.into());
        self.push_digits(bits, 16, shown, &options);
        self.repeat(b'0', decimals - shown);
        self.exponent(b'P', exponent, exponent_digits, &options);
        self.repeat(b' ', after);
    }

    fn real(&mut self, options: Options, conversion: u8, x: f64) {
        let word = match (x.is_nan(), options.upper_case) {
            _ if x.is_finite() && conversion == b'a' => return self.hexadecimal(options, x),
            _ if x.is_finite() => return self.decimal(options, conversion, x),
            (true, true) => b"NAN",
            (true, false) => b"nan",
            (false, true) => b"INF",
            (false, false) => b"inf",
        };
        let sign = options.sign(x.is_sign_negative());
        self.text(options, sign, word);
    }
}

/// The rest of a format, and of its arguments.
struct Format<'a> {
    text: &'a [u8],
    arguments: Arguments,
}

impl Format<'_> {
    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.text.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.text = rest;
        Some(byte)
    }

    /// # Safety
    /// A `*` has its argument.
    unsafe fn number(&mut self) -> i32 {
        if self.take_if(|byte| byte == b'*').is_some() {
            // SAFETY: the caller vouches for it.
            return unsafe { self.arguments.next() };
        }
        let digits = core::iter::from_fn(|| self.take_if(|byte| byte.is_ascii_digit()));
        digits.fold(0, |number, digit| number * 10 + i32::from(digit - b'0'))
    }

    /// Writes what follows a `%`.
    ///
    /// # Safety
    /// The arguments fit it.
    unsafe fn convert(&mut self, output: &mut Output) {
        let mut options = Options::default();
        let is_flag = |byte| matches!(byte, b'-' | b'+' | b' ' | b'#' | b'0' | b'\'');
        while let Some(flag) = self.take_if(is_flag) {
            match flag {
                b'-' => options.left = true,
                b'0' => options.zeros = true,
                b'#' => options.alternate = true,
                b'+' => options.plus = b"+",
                b' ' if options.plus.is_empty() => options.plus = b" ",
                _ => {}
            }
        }
        // SAFETY: each argument is read as the type that the format gives it.
        unsafe {
            let width = self.number();
            (options.left, options.width) = (options.left || width < 0, width.wrapping_abs());
            if self.take_if(|byte| byte == b'.').is_some() {
                options.precision = Some(self.number()).filter(|&precision| precision >= 0);
            }
            let mut bits = 32;
            let is_size = |byte| matches!(byte, b'h' | b'l' | b'j' | b'z' | b't' | b'L');
            while let Some(size) = self.take_if(is_size) {
                bits = if size == b'h' { (bits / 2).max(8) } else { 64 };
            }
            let letter = self.take_if(|_| true).unwrap_or(b'%');
            options.upper_case = letter.is_ascii_uppercase();
            let arguments = &mut self.arguments;
            let mut left_aligned = || match bits {
                64 => arguments.next::<u64>(),
                _ => u64::from(arguments.next::<u32>()) << (64 - bits),
            };
            match letter {
                b'%' => output.push(b'%'),
                b'd' | b'i' => {
                    let number = left_aligned() as i64 >> (64 - bits);
                    let sign = options.sign(number < 0);
                    output.integer(options, sign, number.unsigned_abs(), 10);
                }
                b'u' => output.integer(options, b"", left_aligned() >> (64 - bits), 10),
                b'o' => output.integer(options, b"", left_aligned() >> (64 - bits), 8),
                b'x' | b'X' => output.integer(options, b"", left_aligned() >> (64 - bits), 16),
                b'p' => match arguments.next() {
                    0 => output.text(options, b"", b"(nil)"),
                    address => {
                        options.alternate = true;
                        output.integer(options, b"", address, 16);
                    }
                },
                b'c' if bits == 32 => output.text(options, b"", &[arguments.next::<u32>() as u8]),
                b's' if bits == 32 => {
                    let start = Some(arguments.next::<*const u8>()).filter(|it| !it.is_null());
                    let most = options.precision.map_or(usize::MAX, |most| most as usize);
                    let text = bytes::text_up_to(start.unwrap_or(c"(null)".as_ptr().cast()), most);
                    output.text(options, b"", text);
                }
                b'n' => match (bits, arguments.next::<*mut u8>()) {
                    (8, place) => *place = output.length as u8,
                    (16, place) => *place.cast() = output.length as u16,
                    (32, place) => *place.cast() = output.length as u32,
                    (_, place) => *place.cast() = output.length,
                },
                b'a' | b'e' | b'f' | b'g' | b'A' | b'E' | b'F' | b'G' => {
                    output.real(options, letter | 0x20, arguments.next());
                }
                _ => stop!("snprintf on a device has no wide characters or numbered arguments"),
            }
        }
    }
}

export! {
    #[inline(never)]
    fn vsnprintf(start: *mut u8, room: usize, format: *const u8, arguments: *const c_void) -> i32 {
        let mut output = Output { start, room, length: 0 };
        let mut format = Format { text: bytes::text(format), arguments: Arguments(arguments.cast()) };
        while let Some(byte) = format.take_if(|_| true) {
            match byte {
                b'%' => format.convert(&mut output),
                _ => output.push(byte),
            }
        }
        if room > 0 {
            *start.add(output.length.min(room - 1)) = 0;
        }
        output.length.try_into().unwrap_or(-1)
    }

    fn vsprintf(start: *mut u8, format: *const u8, arguments: *const c_void) -> i32 {
        vsnprintf(start, usize::MAX, format, arguments)
    }

    fn __vsprintf_chk(start: *mut u8, _level: i32, room: usize, format: *const u8, arguments: *const c_void) -> i32 {
        let length = vsnprintf(start, room, format, arguments);
        check_room(length as usize + 1, room);
        length
    }

    fn __vsnprintf_chk(
        start: *mut u8, most: usize, _level: i32, room: usize, format: *const u8, arguments: *const c_void,
    ) -> i32 {
        check_room(most, room);
        vsnprintf(start, most, format, arguments)
    }
}

#[cfg(feature = "exports")]
super::variadic! { arguments:
    fn snprintf(start: *mut u8, room: usize, format: *const u8) -> i32 { vsnprintf(start, room, format, arguments) }
    fn sprintf(start: *mut u8, format: *const u8) -> i32 { vsprintf(start, format, arguments) }
    fn __sprintf_chk(start: *mut u8, level: i32, room: usize, format: *const u8) -> i32 {
        __vsprintf_chk(start, level, room, format, arguments)
    }
    fn __snprintf_chk(start: *mut u8, most: usize, level: i32, room: usize, format: *const u8) -> i32 {
        __vsnprintf_chk(start, most, level, room, format, arguments)
    }
}
