//! The output of one value under a data edit descriptor.

use super::format::Edit;
use super::real::{Layout, Real};
use super::record::{Failure, Records};
use crate::decimal::{Decimal, digit_at, digit_count};
use crate::fortran::element::{Element, Number};
use crate::fortran::type_info::{Category, Code};

pub fn real_of(value: Element) -> Result<Real, Failure> {
    match value.code() {
        Code::REAL_4 => Ok(Real {
            value: f32::load(value).into(),
            is_single: true,
        }),
        Code::REAL_8 => Ok(Real {
            value: f64::load(value),
            is_single: false,
        }),
        _ => Err(Failure::Unsupported),
    }
}

#[cold]
#[inline(never)]
fn whole_number(records: &mut Records, edit: &Edit, is_negative: bool, size: u64, radix: u32) {
    let least = edit.digits.filter(|_| edit.letter != b'G').unwrap_or(1);
    let digits = digit_count(size, radix).max(least);
    let has_sign = digits > 0 && (is_negative || edit.plus && radix == 10);
    let length = digits + i32::from(has_sign);
    let width = edit
        .width
        .filter(|&width| width > 0)
        .unwrap_or(length.max(1));
    if length > width {
        return records.repeat(b'*', width);
    }
    records.repeat(b' ', width - length);
    records.repeat(if is_negative { b'-' } else { b'+' }, has_sign.into());
    (0..digits)
        .rev()
        .for_each(|place| records.put(digit_at(size, radix, place)));
}

/// Characters of the wider kinds are written in UTF-8.
#[inline(never)]
pub fn put_character(records: &mut Records, text: Element, index: usize) {
    match (text.character(index), text.length() == text.bytes()) {
        (byte, true) => records.put(byte as u8),
        (wide, false) => {
            let character = char::from_u32(wide).unwrap_or(char::REPLACEMENT_CHARACTER);
            records.put_all(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

/// Writes a value that is not complex, nor of a derived type.
#[cold]
#[inline(never)]
pub fn write(
    records: &mut Records,
    edit: &Edit,
    value: Element,
    decimal: &mut Decimal,
) -> Result<(), Failure> {
    let width = edit.width.unwrap_or(0);
    let bits = || value.integer() as u64 & u64::MAX >> (64 - 8 * value.bytes());
    match (value.code().category(), edit.letter) {
        (Category::Character, b'A' | b'G') => {
            let width = if width > 0 {
                width as usize
            } else {
                value.length()
            };
            records.repeat(b' ', width.saturating_sub(value.length()) as i32);
            (0..width.min(value.length())).for_each(|index| put_character(records, value, index));
        }
        (Category::Character, _) => return Err(Failure::BadFormat),
        _ if value.bytes() > 8 => return Err(Failure::Unsupported),
        (_, b'B') => whole_number(records, edit, false, bits(), 2),
        (_, b'O') => whole_number(records, edit, false, bits(), 8),
        (_, b'Z') => whole_number(records, edit, false, bits(), 16),
        (Category::Unsigned, b'I' | b'G') => whole_number(records, edit, false, bits(), 10),
        (Category::Integer, b'I' | b'G') => {
            let number = value.integer();
            whole_number(records, edit, number < 0, number.unsigned_abs(), 10);
        }
        (Category::Logical, b'L' | b'G') => {
            records.repeat(b' ', width - 1);
            records.put(if value.is_true() { b'T' } else { b'F' });
        }
        (Category::Real, b'F' | b'E' | b'D' | b'N' | b'S' | b'G') => {
            let layout = Layout::edited(real_of(value)?, edit, decimal);
            layout.ok_or(Failure::BadFormat)?.write(records, width);
        }
        _ => return Err(Failure::BadFormat),
    }
    Ok(())
}
