//! A loop's values, counted in iterations from 0.

use num_traits::{PrimInt, Unsigned, WrappingAdd, WrappingMul, WrappingNeg, WrappingSub};

/// An unsigned integer as wide as a loop's variable.
pub trait Count:
    PrimInt
    + Unsigned
    + WrappingAdd
    + WrappingSub
    + WrappingMul
    + WrappingNeg
    + From<u32>
    + Into<u64>
    + Default
{
    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;

    /// The quotient and the remainder. A divisor of 0 counts as 1.
    fn divide(self, divisor: Self) -> (Self, Self) {
        let divisor = divisor.max(Self::one());
        (self / divisor, self % divisor)
    }

    /// Whether it is negative, as a signed number.
    fn has_sign(self) -> bool {
        self > Self::max_value() >> 1
    }
}

impl Count for u32 {
    fn truncate(value: u64) -> Self {
        value as u32
    }
}

impl Count for u64 {
    fn truncate(value: u64) -> Self {
        value
    }
}

/// `number` as a count.
pub(super) fn count<U: Count>(number: u32) -> U {
    number.into()
}

/// A loop with at least one iteration. Its values are bit patterns, signed or not.
#[derive(Clone, Copy, Debug)]
pub struct Range<U> {
    /// The value of iteration 0.
    pub first: U,
    /// What each iteration adds, in two's complement.
    pub step: U,
    /// The number of the last iteration.
    pub last: U,
    /// How many more steps the variable could take before it overflows.
    pub headroom: U,
}

impl<U: Count> Range<U> {
    /// The loop from `lower` to `upper` inclusive, unless it is empty.
    #[inline(always)]
    pub fn new(lower: U, upper: U, step: U, signed: bool) -> Option<Self> {
        // Flipping the sign bit orders signed values as unsigned ones.
        let sign = if signed {
            !(U::max_value() >> 1)
        } else {
            U::zero()
        };
        let (least, most, magnitude, room) = match step.has_sign() {
            false => (lower, upper, step, (!sign).wrapping_sub(&upper)),
            true => (upper, lower, step.wrapping_neg(), upper ^ sign),
        };
        ((least ^ sign) <= (most ^ sign)).then(|| {
            let (last, beyond) = most.wrapping_sub(&least).divide(magnitude);
            Self {
                first: lower,
                step,
                last,
                headroom: (room + beyond).divide(magnitude).0,
            }
        })
    }

    /// The value of that iteration.
    #[inline(always)]
    pub fn value(&self, iteration: U) -> U {
        self.first.wrapping_add(&iteration.wrapping_mul(&self.step))
    }
}
