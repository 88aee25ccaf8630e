//! Numbers as digits whose order is that of the numbers.

use crate::Plain;

/// A number that can be sorted: an integer of 16 to 64 bits, or a float. Floats have the order of
/// `total_cmp`.
pub trait Key: sealed::Digits {}

pub(super) mod sealed {
    pub trait Digits: super::Plain {
        /// A key all of whose digits are 255.
        const GREATEST: Self;

        /// The byte at `place`, from the least significant.
        fn digit(self, place: u32) -> usize;
    }
}

macro_rules! keys {
    ($($key:ty: $greatest:expr, |$x:ident| $ordered:expr;)*) => {$(
        impl Key for $key {}

        impl sealed::Digits for $key {
            const GREATEST: Self = $greatest;

            #[inline]
            fn digit(self, place: u32) -> usize {
                let $x = self;
                usize::from($ordered.wrapping_shr(8 * place) as u8)
            }
        }
    )*};
    (unsigned $($key:ty),*) => { keys!($($key: Self::MAX, |x| x;)*); };
    (signed $($key:ty),*) => { keys!($($key: Self::MAX, |x| x ^ Self::MIN;)*); };
    // A negative float grows as its bits fall, so all of them are turned over.
    (float $($key:ty: $signed:ty),*) => {
        keys!($($key: Self::from_bits(<$signed>::MAX.cast_unsigned()), |x| {
            let bits = x.to_bits().cast_signed();
            bits ^ (bits >> (<$signed>::BITS - 1) | <$signed>::MIN)
        };)*);
    };
}

keys!(unsigned u16, u32, u64, usize);
keys!(signed i16, i32, i64, isize);
keys!(float f32: i32, f64: i64);
