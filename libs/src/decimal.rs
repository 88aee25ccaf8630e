//! The decimal digits of a floating-point number, for `snprintf` and Fortran's output.
//!
//! `core::fmt` would give them too, but through calls by pointer and with several kilobytes of stack.

const BASE: u64 = 1_000_000_000;
const POWERS: [u32; 9] = [
    1,
    10,
    100,
    1_000,
    10_000,
    100_000,
    1_000_000,
    10_000_000,
    100_000_000,
];

/// A magnitude, exactly: 0.d₀d₁d₂… × 10^`point`, where d₀ is not 0. Zero has no digits.
pub struct Decimal {
    /// The digits as an integer, nine to a limb, the lowest first. There are at most 770.
    limbs: [u32; 86],
    used: usize,
    digits: i32,
    point: i32,
}

impl Decimal {
    pub const ZERO: Self = Self {
        limbs: [0; 86],
        used: 0,
        digits: 0,
        point: 0,
    };

    /// Becomes `whole` × 2^`twos`.
    #[inline(never)]
    fn set(&mut self, whole: u64, twos: i32) {
        let zeros = whole.trailing_zeros() % 64;
        let twos = twos + zeros as i32;
        self.used = 0;
        self.multiply_add(0, whole >> zeros);
        // Dividing by 2 is multiplying by 5 and moving the point.
        let factor: u64 = if twos < 0 { 5 } else { 2 };
        let mut left = twos.unsigned_abs();
        while left > 0 {
            let step = left.min(13);
            self.multiply_add(factor.pow(step), 0);
            left -= step;
        }
        self.place_point(twos.min(0));
    }

    /// Becomes the magnitude of `x`, which is finite.
    pub fn set_exact(&mut self, x: f64) {
        let (whole, twos) = split(x, false);
        self.set(whole, twos);
    }

    /// Becomes a shortest number that reads back as the magnitude of `x`, which is finite, and is
    /// an `f32` if `is_single`. Where several last digits would do, this is the middle one.
    #[inline(never)]
    pub fn set_shortest(&mut self, x: f64, is_single: bool) {
        let (whole, twos) = split(x, is_single);
        if whole == 0 {
            return self.set(0, 0);
        }
        // The numbers that read back as `x` lie between the midpoints to its neighbours. The first
        // 19 digits of those are enough to tell them apart.
        let leading = |of: &Self, skipped: i32| {
            (0..19).fold(0, |all, at| all * 10 + u64::from(of.digit(at - skipped)))
        };
        self.set(2 * whole + 1, twos - 1);
        // A midpoint itself may read back as the neighbour.
        let upper = leading(self, 0) - u64::from(self.whole().length() <= 19);
        let point = self.point;
        let is_normal = if is_single {
            (x as f32).is_normal()
        } else {
            x.is_normal()
        };
        self.set(
            4 * whole - 2 + u64::from(is_normal && whole.is_power_of_two()),
            twos - 2,
        );
        let (mut lower, mut upper, mut tens) =
            (leading(self, point - self.point), upper, point - 19);
        while lower / 10 != upper / 10 {
            (lower, upper, tens) = (lower / 10, upper / 10, tens + 1);
        }
        self.used = 0;
        self.multiply_add(0, upper - (upper - lower) / 2);
        self.place_point(tens);
    }

    fn multiply_add(&mut self, factor: u64, mut carry: u64) {
        for limb in self.limbs.iter_mut().take(self.used) {
            carry += u64::from(*limb) * factor;
            (*limb, carry) = ((carry % BASE) as u32, carry / BASE);
        }
        while carry != 0 {
            (self.limbs[self.used], carry) = ((carry % BASE) as u32, carry / BASE);
            self.used += 1;
        }
    }

    /// The number is the integer in the limbs, times 10^`tens`.
    fn place_point(&mut self, tens: i32) {
        (self.digits, self.point) = match self.limbs[..self.used].last() {
            None => (0, 0),
            Some(top) => {
                let digits = 9 * (self.used as i32 - 1) + (top | 1).ilog10() as i32 + 1;
                (digits, digits + tens)
            }
        };
    }

    pub fn point(&self) -> i32 {
        self.point
    }

    #[inline(never)]
    fn digit(&self, index: i32) -> u8 {
        if !(0..self.digits).contains(&index) {
            return 0;
        }
        let place = (self.digits - 1 - index) as usize;
        (self.limbs[place / 9] / POWERS[place % 9].max(1) % 10) as u8
    }

    /// Rounds to the first `keep` digits, which may be none or fewer. A tie goes to the even digit.
    #[inline(never)]
    pub fn rounded(&self, keep: i32) -> Rounded<'_> {
        let is_tie = || (keep + 1..self.digits).all(|index| self.digit(index) == 0);
        let up = match self.digit(keep) {
            5 => self.digit(keep - 1) % 2 == 1 || !is_tie(),
            first_dropped => first_dropped > 5,
        };
        // Rounding up turns the last nines into zeros.
        let trailing = if up { 9 } else { 0 };
        let mut kept = (0..keep.min(self.digits)).rev();
        let last = kept.find(|&index| self.digit(index) != trailing);
        Rounded {
            exact: self,
            last: last.unwrap_or(-1),
            up,
        }
    }

    /// All its digits.
    pub fn whole(&self) -> Rounded<'_> {
        self.rounded(self.digits)
    }
}

/// The magnitude of `x` as its format holds it: an integer, and a power of two.
fn split(x: f64, is_single: bool) -> (u64, i32) {
    let (bits, fraction_bits, least_power) = match is_single {
        true => ((x as f32).abs().to_bits().into(), 23, -149),
        false => (x.abs().to_bits(), 52, -1074),
    };
    let above_least = (bits >> fraction_bits).max(1) - 1;
    (
        bits - (above_least << fraction_bits),
        least_power + above_least as i32,
    )
}

/// A [`Decimal`] that is cut after digit `last`, with 1 added there if `up`.
#[derive(Clone, Copy)]
pub struct Rounded<'a> {
    exact: &'a Decimal,
    last: i32,
    up: bool,
}

impl Rounded<'_> {
    /// Whether rounding carried past the first digit, and left a lone 1.
    fn carried(self) -> bool {
        self.up && self.last < 0
    }

    /// How many digits there are, up to the last that is not 0.
    pub fn length(self) -> i32 {
        self.last + 1 + i32::from(self.carried())
    }

    /// How many digits stand before the decimal point. It is 0 for zero.
    pub fn point(self) -> i32 {
        match self.length() {
            0 => 0,
            _ => self.exact.point + i32::from(self.carried()),
        }
    }

    /// A digit as a character. All before the first and after the last are `0`.
    pub fn digit(self, index: i32) -> u8 {
        b'0' + match self.carried() {
            true => u8::from(index == 0),
            false if index > self.last => 0,
            false => self.exact.digit(index) + u8::from(self.up && index == self.last),
        }
    }
}

/// How many digits `number` has in `radix`. Zero has none.
#[inline(never)]
pub fn digit_count(mut number: u64, radix: u32) -> i32 {
    let mut count = 0;
    while number != 0 {
        (number, count) = (number / u64::from(radix.max(2)), count + 1);
    }
    count
}

/// The digit of `number` that stands for `radix`^`place`, as an upper-case character.
#[inline(never)]
pub fn digit_at(number: u64, radix: u32, place: i32) -> u8 {
    let radix = u64::from(radix.max(2));
    let digit = (0..place.min(64)).fold(number, |rest, _| rest / radix) % radix;
    digit as u8 + if digit < 10 { b'0' } else { b'A' - 10 }
}
