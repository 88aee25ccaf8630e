//! CUDA's `vprintf`, on the host's standard output.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::null_mut;

use crate::fault::Problem;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Fails unless the lane may use this address.
type Check<'a> = &'a dyn Fn(usize) -> Result<(), Problem>;

/// Prints, and returns the number of values used, as CUDA does.
pub fn vprintf(format: usize, values: usize, check: Check) -> Result<u64, Problem> {
    if format == 0 {
        return Ok(u64::MAX);
    }
    check(format)?;
    let mut values = Values {
        next: values,
        count: 0,
        check,
    };
    // SAFETY: the lane passed a C string, in memory that it may use.
    let text = render(
        unsafe { CStr::from_ptr(format as _) }.to_bytes(),
        &mut values,
    )?;
    // SAFETY: the C library owns the stream. Sharing it keeps the host's and device's lines in order.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout) };
    Ok(values.count)
}

pub fn flush() {
    // SAFETY: the C library owns the stream.
    unsafe { libc::fflush(stdout) };
}

/// Packed values, each aligned to its size.
struct Values<'a> {
    next: usize,
    count: u64,
    check: Check<'a>,
}

impl Values<'_> {
    fn take<T>(&mut self) -> Result<T, Problem> {
        let at = self.next.next_multiple_of(size_of::<T>());
        (self.check)(at)?;
        (self.next, self.count) = (at + size_of::<T>(), self.count + 1);
        // SAFETY: the lane may use the address, it is aligned, and `T` is a number.
        Ok(unsafe { (at as *const T).read() })
    }
}

macro_rules! formatted {
    ($specification:expr, $value:expr) => {{
        let (specification, value) = (CString::new($specification).unwrap_or_default(), $value);
        // SAFETY: the specification takes one value, of this type.
        let print = |to: *mut u8, room| unsafe {
            libc::snprintf(to.cast(), room, specification.as_ptr(), value)
        };
        let mut text = vec![0; print(null_mut(), 0).max(0) as usize + 1];
        print(text.as_mut_ptr(), text.len());
        text.pop();
        text
    }};
}

fn render(mut format: &[u8], values: &mut Values) -> Result<Vec<u8>, Problem> {
    let mut text = Vec::new();
    while let Some(percent) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..percent]);
        format = &format[percent..];
        let is_option = |byte: &&u8| b"-+ #0123456789.*hlLjzt".contains(byte);
        let options = format[1..].iter().take_while(is_option).count();
        let Some((specification, rest)) = format.split_at_checked(options + 2) else {
            break;
        };
        text.extend(convert(specification, values)?);
        format = rest;
    }
    text.extend(format);
    Ok(text)
}

/// The text for one specification, such as `%5ld`.
fn convert(given: &[u8], values: &mut Values) -> Result<Vec<u8>, Problem> {
    let (options, conversion) = given.split_at(given.len() - 1);
    let (mut start, mut is_wide) = (Vec::new(), false);
    for &byte in options {
        match byte {
            b'*' => match values.take::<c_int>()? {
                // A negative precision counts as none.
                ..0 if start.ends_with(b".") => _ = start.pop(),
                number => start.extend(number.to_string().bytes()),
            },
            b'l' | b'L' | b'j' | b'z' | b't' => is_wide = true,
            _ => start.push(byte),
        }
    }
    let with = |length: &[u8]| [&start, length, conversion].concat();
    Ok(match conversion[0] {
        b'%' => b"%".to_vec(),
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if is_wide => {
            formatted!(with(b"ll"), values.take::<i64>()?)
        }
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c' => {
            formatted!(with(b""), values.take::<c_int>()?)
        }
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            formatted!(with(b""), values.take::<f64>()?)
        }
        b'p' => formatted!(with(b""), values.take::<usize>()?),
        b's' => {
            let string = values.take::<*const c_char>()?;
            if !string.is_null() {
                (values.check)(string as usize)?;
            }
            formatted!(with(b""), string)
        }
        _ => given.to_vec(),
    })
}

#[cfg(test)]
mod tests {
    use super::{Values, render};

    #[test]
    fn values_are_aligned_to_their_size() {
        let word = |low: i32, high: i32| u64::from(low as u32) | u64::from(high as u32) << 32;
        let packed = [
            word(-7, 99),
            1.5_f64.to_bits(),
            word(4, 255),
            u64::MAX,
            c"hi".as_ptr() as u64,
        ];
        let mut values = Values {
            next: packed.as_ptr() as usize,
            count: 0,
            check: &|_| Ok(()),
        };
        let text = render(b"%d %.2f %*x %zu %-3s|%% %q %", &mut values).ok();
        assert_eq!(
            text.as_deref(),
            Some(&b"-7 1.50   ff 18446744073709551615 hi |% %q %"[..])
        );
        assert_eq!(values.count, 6);
    }
}
