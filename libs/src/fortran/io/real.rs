//! The output of real numbers.

use super::format::Edit;
use super::record::Records;
use crate::decimal::{Decimal, Rounded, digit_at, digit_count};

/// A real of kind 4 or 8.
#[derive(Clone, Copy)]
pub struct Real {
    pub value: f64,
    pub is_single: bool,
}

impl Real {
    fn sign(self, edit: &Edit) -> &'static [u8] {
        match self.value.is_sign_negative() {
            true => b"-",
            false if edit.plus => b"+",
            false => b"",
        }
    }
}

#[derive(Clone, Copy)]
struct Exponent {
    letter: Option<u8>,
    value: i32,
    digits: i32,
}

/// How a number is laid out.
pub struct Layout<'a> {
    sign: &'static [u8],
    digits: Rounded<'a>,
    /// How many of the digits stand before the point. If it is negative, zeros follow the point.
    point: i32,
    decimals: i32,
    exponent: Option<Exponent>,
    /// The blanks at the end of a `G` field.
    blanks: i32,
    /// What is written in place of the digits of an infinity or a NaN.
    word: &'static [u8],
}

impl<'a> Layout<'a> {
    fn fixed(sign: &'static [u8], digits: Rounded<'a>, point: i32, decimals: i32) -> Self {
        Self {
            sign,
            digits,
            point,
            decimals,
            exponent: None,
            blanks: 0,
            word: b"",
        }
    }

    fn scientific(
        sign: &'static [u8],
        digits: Rounded<'a>,
        point: i32,
        decimals: i32,
        edit: &Edit,
    ) -> Self {
        let value = if digits.length() == 0 {
            0
        } else {
            digits.point() - point
        };
        let needed = digit_count(value.unsigned_abs().into(), 10);
        let letter = if edit.letter == b'D' { b'D' } else { b'E' };
        let (has_letter, exponent_digits) = match edit.exponent_digits {
            Some(0) => (true, needed.max(1)),
            Some(digits) => (true, digits),
            None if edit.width == Some(0) => (true, needed.max(1)),
            None => (needed <= 2 || edit.width.is_none(), needed.max(2)),
        };
        let exponent = Exponent {
            letter: has_letter.then_some(letter),
            value,
            digits: exponent_digits,
        };
        Self {
            exponent: Some(exponent),
            ..Self::fixed(sign, digits, point, decimals)
        }
    }

    fn special(real: Real, edit: &Edit, digits: Rounded<'a>) -> Self {
        let sign = if real.value.is_nan() {
            b""
        } else {
            real.sign(edit)
        };
        let word = if real.value.is_nan() { b"NaN" } else { b"Inf" };
        Self {
            word,
            ..Self::fixed(sign, digits, 0, 0)
        }
    }

    /// The fewest digits that read back as the same number, as list-directed output and `G0` have.
    #[cold]
    #[inline(never)]
    pub fn shortest(real: Real, edit: &Edit, decimal: &'a mut Decimal) -> Self {
        if !real.value.is_finite() {
            return Self::special(real, edit, decimal.whole());
        }
        decimal.set_shortest(real.value, real.is_single);
        let (sign, digits) = (real.sign(edit), decimal.whole());
        let precision = if real.is_single { 6 } else { 15 };
        // As on the host, list-directed output chooses its form by the number rounded to one digit.
        let deciding = if edit.letter == b'G' {
            digits
        } else {
            decimal.rounded(1)
        };
        match digits.point() {
            point if (0..=precision).contains(&deciding.point()) => {
                Self::fixed(sign, digits, point, (digits.length() - point).max(0))
            }
            _ => {
                let point = i32::from(edit.letter != b'G');
                Self::scientific(sign, digits, point, digits.length() - point, edit)
            }
        }
    }

    /// The layout that `edit` asks for. `None` if its scale factor does not suit it.
    #[cold]
    #[inline(never)]
    pub fn edited(real: Real, edit: &Edit, decimal: &'a mut Decimal) -> Option<Self> {
        let Some(decimals) = edit.digits.filter(|_| real.value.is_finite()) else {
            return Some(Self::shortest(real, edit, decimal));
        };
        decimal.set_exact(real.value);
        let (sign, scale, is_zero) = (real.sign(edit), edit.scale, real.value == 0.0);
        let (point, decimals) = match edit.letter {
            b'F' => {
                let digits = decimal.rounded(decimal.point() + scale + decimals);
                let point = if digits.length() == 0 {
                    0
                } else {
                    digits.point() + scale
                };
                return Some(Self::fixed(sign, digits, point, decimals));
            }
            b'G' if decimals > 0 && (0..=decimals).contains(&decimal.rounded(decimals).point()) => {
                let digits = decimal.rounded(decimals);
                let decimals = decimals - if is_zero { 1 } else { digits.point() };
                let blanks = match edit.width {
                    None | Some(0) => 0,
                    _ => {
                        edit.exponent_digits
                            .filter(|&digits| digits > 0)
                            .unwrap_or(2)
                            + 2
                    }
                };
                return Some(Self {
                    blanks,
                    ..Self::fixed(sign, digits, digits.point(), decimals)
                });
            }
            b'S' => (1, decimals),
            b'N' if is_zero => (1, decimals),
            b'N' => {
                let before_point = |point: i32| (point - 1).rem_euclid(3) + 1;
                let digits = decimal.rounded(before_point(decimal.point()) + decimals);
                return Some(Self::scientific(
                    sign,
                    digits,
                    before_point(digits.point()),
                    decimals,
                    edit,
                ));
            }
            _ if scale <= -decimals || scale > decimals + 1 => return None,
            _ if scale > 0 => (scale, decimals - scale + 1),
            _ => (scale, decimals),
        };
        Some(Self::scientific(
            sign,
            decimal.rounded(point + decimals),
            point,
            decimals,
            edit,
        ))
    }

    /// Whether a zero must stand before the point, because there is no other digit.
    fn needs_zero(&self) -> bool {
        self.point <= 0 && self.decimals == 0
    }

    /// The characters that it takes at least.
    pub fn length(&self) -> i32 {
        let exponent = self
            .exponent
            .map_or(0, |it| i32::from(it.letter.is_some()) + 1 + it.digits);
        let number =
            self.point.max(0) + i32::from(self.needs_zero()) + 1 + self.decimals + exponent;
        self.sign.len() as i32
            + self.blanks
            + if self.word.is_empty() {
                number
            } else {
                self.word.len() as i32
            }
    }

    /// Writes it in a field of `width`, or in the least room if that is 0.
    #[cold]
    #[inline(never)]
    pub fn write(&self, records: &mut Records, width: i32) {
        let spare = if width == 0 { 0 } else { width - self.length() };
        let overflows = |it: Exponent| digit_count(it.value.unsigned_abs().into(), 10) > it.digits;
        if spare < 0 || self.exponent.is_some_and(overflows) {
            return records.repeat(b'*', self.length() + spare);
        }
        let adds_zero = self.point <= 0 && !self.needs_zero() && self.word.is_empty() && spare > 0;
        records.repeat(b' ', spare - i32::from(adds_zero));
        records.put_all(self.sign);
        if !self.word.is_empty() {
            return records.put_all(self.word);
        }
        records.repeat(b'0', (adds_zero || self.needs_zero()).into());
        (0..self.point).for_each(|index| records.put(self.digits.digit(index)));
        records.put(b'.');
        (0..self.decimals).for_each(|index| records.put(self.digits.digit(self.point + index)));
        if let Some(Exponent {
            letter,
            value,
            digits,
        }) = self.exponent
        {
            records.put_all(letter.as_slice());
            records.put(if value < 0 { b'-' } else { b'+' });
            (0..digits)
                .rev()
                .for_each(|place| records.put(digit_at(value.unsigned_abs().into(), 10, place)));
        }
        records.repeat(b' ', self.blanks);
    }
}
