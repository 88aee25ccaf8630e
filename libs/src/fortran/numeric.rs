//! The numeric intrinsic functions that flang does not expand itself, and the clocks.

use super::File;
use super::array::Array;
use super::descriptor::Descriptor;
use super::element::{Element, Number};
use super::type_info::{Category, Type};
use crate::runtime;

/// `x` as a fraction and a power of two. Those of an infinity or a NaN are NaN and `None`.
fn split(x: f64) -> (f64, Option<i32>) {
    match libm::frexp(x) {
        (fraction, exponent) if x.is_finite() => (fraction, Some(exponent)),
        _ => (f64::NAN, None),
    }
}

fn scale(x: f64, power: i64) -> f64 {
    libm::scalbn(x, power.clamp(-5000, 5000) as i32)
}

/// exp(x²) × erfc(x).
#[inline(never)]
fn scaled_erfc(x: f64) -> f64 {
    if x > 26.0 {
        // erfc underflows here, where its asymptotic series has converged after these terms.
        let series = (1..=8).rev().fold(1.0, |rest, n| {
            1.0 - f64::from(2 * n - 1) / (2.0 * x * x) * rest
        });
        return series / x * (core::f64::consts::FRAC_2_SQRT_PI / 2.0);
    }
    // The square of the upper half is exact, which matters in an exponent.
    let upper = f64::from_bits(x.to_bits() >> 27 << 27);
    let rest = if x < -27.0 {
        1.0
    } else {
        libm::exp((x - upper) * (x + upper))
    };
    libm::exp(upper * upper) * rest * libm::erfc(x)
}

/// Bessel functions of the orders `first..=last`, by their recurrence from the two values that
/// flang has computed. That is stable downwards for J, and upwards for Y.
#[inline(never)]
fn bessel(
    result: Descriptor,
    kind: usize,
    [first, last]: [i32; 2],
    x: f64,
    known: [f64; 2],
    downwards: bool,
) {
    let count = (last - first + 1).max(0) as usize;
    result.create(Type::intrinsic(Category::Real, kind), |_| count);
    let (result, [mut value, mut next]) = (Array::of(result), known);
    for step in 0..count {
        let index = if downwards { count - 1 - step } else { step };
        match kind {
            4 => (value as f32).store(result.at(index)),
            _ => value.store(result.at(index)),
        }
        let next_order = f64::from(first) + index as f64 + if downwards { -1.0 } else { 1.0 };
        (value, next) = match x {
            0.0 => (next, next),
            _ => (next, 2.0 * next_order / x * next - value),
        };
    }
}

/// At zero, only J₀ is 1.
fn bessel_j_at_zero(result: Descriptor, kind: usize, orders: [i32; 2]) {
    bessel(
        result,
        kind,
        orders,
        0.0,
        [f64::from(orders[0] == 0), 0.0],
        false,
    );
}

macro_rules! reals {
    ($($real:ident $kind:literal: $exponent:ident $long_exponent:ident $fraction:ident $set_exponent:ident $scale:ident
       $spacing:ident $relative:ident $erfc:ident $jn:ident $jn_zero:ident $yn:ident $yn_zero:ident;)*) => {$(
        export! {
            fn $exponent(x: $real) -> i32 { split(x.into()).1.unwrap_or(i32::MAX) }
            fn $long_exponent(x: $real) -> i64 { split(x.into()).1.map_or(i64::MAX, i64::from) }
            fn $fraction(x: $real) -> $real { split(x.into()).0 as $real }
            fn $set_exponent(x: $real, power: i64) -> $real { scale(split(x.into()).0, power) as $real }
            fn $scale(x: $real, power: i64) -> $real { scale(x.into(), power) as $real }
            fn $relative(x: $real) -> $real { scale(split(x.into()).0.abs(), $real::MANTISSA_DIGITS.into()) as $real }
            fn $spacing(x: $real) -> $real {
                match split(x.into()).1 {
                    None => $real::NAN,
                    Some(_) if x == 0.0 => $real::MIN_POSITIVE,
                    Some(power) => scale(1.0, (power - $real::MANTISSA_DIGITS as i32).max($real::MIN_EXP - 1).into()) as $real,
                }
            }
            fn $erfc(x: $real) -> $real { scaled_erfc(x.into()) as $real }

            fn $jn(result: Descriptor, first: i32, last: i32, x: $real, at_last: $real, before: $real, _: File, _: i32) {
                bessel(result, $kind, [first, last], x.into(), [at_last.into(), before.into()], true)
            }
            fn $yn(result: Descriptor, first: i32, last: i32, x: $real, at_first: $real, after: $real, _: File, _: i32) {
                bessel(result, $kind, [first, last], x.into(), [at_first.into(), after.into()], false)
            }
            fn $jn_zero(result: Descriptor, first: i32, last: i32, _: File, _: i32) { bessel_j_at_zero(result, $kind, [first, last]) }
            fn $yn_zero(result: Descriptor, first: i32, last: i32, _: File, _: i32) {
                bessel(result, $kind, [first, last], 0.0, [f64::NEG_INFINITY; 2], false)
            }
        }
    )*};
}

reals! {
    f32 4: _FortranAExponent4_4 _FortranAExponent4_8 _FortranAFraction4 _FortranASetExponent4 _FortranAScale4
        _FortranASpacing4 _FortranARRSpacing4 _FortranAErfcScaled4
        _FortranABesselJn_4 _FortranABesselJnX0_4 _FortranABesselYn_4 _FortranABesselYnX0_4;
    f64 8: _FortranAExponent8_4 _FortranAExponent8_8 _FortranAFraction8 _FortranASetExponent8 _FortranAScale8
        _FortranASpacing8 _FortranARRSpacing8 _FortranAErfcScaled8
        _FortranABesselJn_8 _FortranABesselJnX0_8 _FortranABesselYn_8 _FortranABesselYnX0_8;
}

/// # Safety
/// `address` is null, or that of an integer of `kind`.
unsafe fn optional(address: *mut u8, kind: i32) -> Option<i64> {
    let of = Type::integer(kind);
    // SAFETY: the caller vouches for it.
    (!address.is_null()).then(|| unsafe { Element::new(address, of.code, of.bytes) }.integer())
}

/// The host's kinds of real, with their decimal precision and range. A kernel's answer must be the
/// one that the same expression has on the host.
const REAL_KINDS: [(i32, i64, i64); 6] = [
    (2, 3, 4),
    (3, 2, 37),
    (4, 6, 37),
    (8, 15, 307),
    (10, 18, 4931),
    (16, 33, 4931),
];

/// `system_clock` ticks as the host's does: the faster, the wider its argument.
fn ticks_per_second(kind: i32) -> i64 {
    match kind {
        8.. => 1_000_000_000,
        2.. => 1000,
        _ => 10,
    }
}

export! {
    fn _FortranASelectedIntKind(_: File, _: i32, range: *mut u8, kind: i32) -> i32 {
        match optional(range, kind).unwrap_or(0) {
            ..=2 => 1,
            3..=4 => 2,
            5..=9 => 4,
            10..=18 => 8,
            19..=38 => 16,
            _ => -1,
        }
    }

    fn _FortranASelectedRealKind(
        _: File, _: i32, precision: *mut u8, precision_kind: i32, range: *mut u8, range_kind: i32, radix: *mut u8, radix_kind: i32,
    ) -> i32 {
        let precision = optional(precision, precision_kind).unwrap_or(0);
        let range = optional(range, range_kind).unwrap_or(0);
        let fitting = REAL_KINDS.iter().find(|it| it.1 >= precision && it.2 >= range);
        match optional(radix, radix_kind) {
            None | Some(2) => fitting.map_or(-i32::from(precision > 33) - 2 * i32::from(range > 4931), |it| it.0),
            _ => -5,
        }
    }

    // `nearest` and other intrinsics raise IEEE flags. A GPU has none, so there is nothing to set.
    fn _FortranAMapException(flags: u32) -> u32 { flags }
    fn _FortranAferaiseexcept(_flags: u32) {}

    fn _FortranACpuTime() -> f64 { runtime::seconds() }
    fn _FortranASystemClockCountRate(kind: i32) -> i64 { ticks_per_second(kind) }
    fn _FortranASystemClockCountMax(kind: i32) -> i64 { i64::MAX >> (64 - 8 * kind.clamp(1, 8)) }
    fn _FortranASystemClockCount(kind: i32) -> i64 {
        (runtime::seconds() * ticks_per_second(kind) as f64) as i64 & _FortranASystemClockCountMax(kind)
    }
}
