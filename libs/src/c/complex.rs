//! `<complex.h>`, and the multiplication, division and powers that compilers call.
//!
//! The `float` functions work in `double`. The inverse functions use Kahan's formulas, which keep
//! the sign of zero on a branch cut.

use core::f64::consts::{FRAC_PI_2, LN_2};

use libm::{asinh, atan2, copysign, cosh, exp, log, log1p, sinh};
use num_complex::{Complex32, Complex64};

use crate::arch::sqrt;

const INFINITY: f64 = f64::INFINITY;
/// Past this, a number's square may overflow, and adding 1 changes nothing.
const LARGE: f64 = 1e150;

fn new(re: f64, im: f64) -> Complex64 {
    Complex64::new(re, im)
}

fn widen(z: &Complex32) -> Complex64 {
    new(z.re.into(), z.im.into())
}

fn narrow(z: Complex64) -> Complex32 {
    Complex32::new(z.re as f32, z.im as f32)
}

fn times_i(z: Complex64) -> Complex64 {
    new(-z.im, z.re)
}

fn over_i(z: Complex64) -> Complex64 {
    new(z.im, -z.re)
}

fn is_infinite(z: Complex64) -> bool {
    z.re.is_infinite() || z.im.is_infinite()
}

fn largest_part(z: Complex64) -> f64 {
    z.re.abs().max(z.im.abs())
}

/// A product in which an exact zero wins over an infinity.
fn product(factor: f64, other: f64) -> f64 {
    match factor == 0.0 {
        true => factor * copysign(1.0, other),
        false => factor * other,
    }
}

#[inline(never)]
fn sin_cos(x: f64) -> (f64, f64) {
    libm::sincos(x)
}

/// A power of two whose square brings the squares of the parts into range.
fn scale_for(z: Complex64) -> f64 {
    match largest_part(z) {
        LARGE.. => f64::from_bits((1023 - 300) << 52),
        ..1e-150 => f64::from_bits((1023 + 300) << 52),
        _ => 1.0,
    }
}

fn modulus(z: Complex64) -> f64 {
    let scale = scale_for(z) * scale_for(z);
    match is_infinite(z) {
        true => INFINITY,
        false => sqrt((z * scale).norm_sqr()) / scale,
    }
}

#[inline(never)]
fn square_root(z: Complex64) -> Complex64 {
    if z.im.is_infinite() {
        return new(INFINITY, z.im);
    } else if z.re == 0.0 && z.im == 0.0 {
        return new(0.0, z.im);
    }
    let scale = scale_for(z);
    let scaled = z * (scale * scale);
    let larger = sqrt((scaled.re.abs() + modulus(scaled)) / 2.0) / scale;
    let smaller = z.im.abs() / (2.0 * larger);
    match z.re >= 0.0 {
        true => new(larger, copysign(smaller, z.im)),
        false => new(smaller, copysign(larger, z.im)),
    }
}

#[inline(never)]
fn exponential(z: Complex64) -> Complex64 {
    if z.re.is_infinite() && !z.im.is_finite() {
        return if z.re < 0.0 {
            new(0.0, 0.0)
        } else {
            new(z.re, f64::NAN)
        };
    }
    // In two halves, since the result may be finite where the real exponential is not.
    let (first, second) = match z.re > 700.0 {
        true => (exp(z.re / 2.0), exp(z.re / 2.0)),
        false => (exp(z.re), 1.0),
    };
    let (sin, cos) = sin_cos(z.im);
    new(cos * first * second, product(product(sin, first), second))
}

#[inline(never)]
fn logarithm(z: Complex64) -> Complex64 {
    let (larger, smaller) = (largest_part(z), z.re.abs().min(z.im.abs()));
    let size = match larger {
        0.5..2.0 if !z.re.is_nan() && !z.im.is_nan() => {
            log1p((larger - 1.0) * (larger + 1.0) + smaller * smaller) / 2.0
        }
        _ => log(modulus(z * scale_for(z))) - log(scale_for(z)),
    };
    new(size, atan2(z.im, z.re))
}

fn power(base: Complex64, exponent: Complex64) -> Complex64 {
    match exponent == new(0.0, 0.0) {
        true => new(1.0, 0.0),
        false => exponential(multiply(exponent, logarithm(base))),
    }
}

fn integer_power(mut base: Complex64, exponent: i64) -> Complex64 {
    let (mut result, mut left) = (new(1.0, 0.0), exponent.unsigned_abs());
    while left != 0 {
        if left % 2 == 1 {
            result *= base;
        }
        (base, left) = (base * base, left / 2);
    }
    if exponent < 0 {
        divide(new(1.0, 0.0), result)
    } else {
        result
    }
}

/// (sinh x × `a`, cosh x × `b`), which may be finite where sinh x and cosh x are not.
#[inline(never)]
fn hyperbolic_times(x: f64, a: f64, b: f64) -> (f64, f64) {
    let (sinh, cosh, rest) = match x.abs() > 700.0 {
        true => {
            let half = exp(x.abs() / 2.0);
            (copysign(half / 2.0, x), half / 2.0, half)
        }
        false => (sinh(x), cosh(x), 1.0),
    };
    let first = if x == 0.0 {
        product(x, a)
    } else {
        product(a, sinh)
    };
    (product(first, rest), product(product(b, cosh), rest))
}

fn hyperbolic_sine(z: Complex64) -> Complex64 {
    let (sin, cos) = sin_cos(z.im);
    let (re, im) = hyperbolic_times(z.re, cos, sin);
    new(
        if z.re.is_infinite() && re.is_nan() {
            z.re
        } else {
            re
        },
        im,
    )
}

fn hyperbolic_cosine(z: Complex64) -> Complex64 {
    let (sin, cos) = sin_cos(z.im);
    let (im, re) = hyperbolic_times(z.re, sin, cos);
    new(
        if z.re.is_infinite() && re.is_nan() {
            INFINITY
        } else {
            re
        },
        im,
    )
}

#[inline(never)]
fn hyperbolic_tangent(z: Complex64) -> Complex64 {
    let (sin, cos) = sin_cos(z.im);
    if z.re.is_infinite() && !z.im.is_finite() {
        return new(copysign(1.0, z.re), 0.0);
    } else if z.re.abs() > 22.0 && z.im.is_finite() {
        return new(
            copysign(1.0, z.re),
            4.0 * sin * cos * exp(-2.0 * z.re.abs()),
        );
    }
    let (sinh, cosh) = (sinh(z.re), cosh(z.re));
    let scale = 1.0 / (sinh * sinh + cos * cos);
    new(product(sinh, cosh * scale), product(sin, cos * scale))
}

/// The inverse cosine, and the real part of the inverse sine.
#[inline(never)]
fn inverse_cosine_and_sine(z: Complex64) -> (Complex64, f64) {
    if largest_part(z) > LARGE {
        let log = logarithm(z);
        let cosine = new(log.im.abs(), -copysign(log.re + LN_2, z.im));
        return (cosine, atan2(z.re, z.im.abs()));
    }
    let below = square_root(new(1.0 - z.re, -z.im));
    let above = square_root(new(1.0 + z.re, z.im));
    let im = asinh(above.re * below.im - above.im * below.re);
    let (cosine, sine) = match z.re == 0.0 {
        true => (FRAC_PI_2, z.re),
        false => (
            2.0 * atan2(below.re, above.re),
            atan2(z.re, below.re * above.re - below.im * above.im),
        ),
    };
    (new(cosine, copysign(im, -z.im)), sine)
}

fn inverse_sine(z: Complex64) -> Complex64 {
    let (cosine, re) = inverse_cosine_and_sine(z);
    new(re, -cosine.im)
}

fn inverse_hyperbolic_cosine(z: Complex64) -> Complex64 {
    let (cosine, _) = inverse_cosine_and_sine(z);
    new(cosine.im.abs(), copysign(cosine.re, z.im))
}

#[inline(never)]
fn inverse_hyperbolic_tangent(z: Complex64) -> Complex64 {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (re, im) = if largest_part(z) > LARGE {
        let re = if is_infinite(z) {
            0.0
        } else {
            x / modulus(z) / modulus(z)
        };
        (re, if y.is_nan() { y } else { FRAC_PI_2 })
    } else {
        let re = match x {
            0.0 => 0.0,
            1.0 if y < 1.0 / LARGE => (LN_2 - log(y)) / 2.0,
            _ => log1p(4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)) / 4.0,
        };
        (re, atan2(2.0 * y, (1.0 - x) * (1.0 + x) - y * y) / 2.0)
    };
    new(copysign(re, z.re), copysign(im, z.im))
}

fn projection(z: Complex64) -> Complex64 {
    if is_infinite(z) {
        new(INFINITY, copysign(0.0, z.im))
    } else {
        z
    }
}

/// An infinity's direction, with parts of 0 and 1. In a finite number, only a NaN becomes 0.
fn direction(z: Complex64) -> Complex64 {
    let part = |x: f64| match is_infinite(z) || x.is_nan() {
        true => copysign(f64::from(u8::from(x.is_infinite())), x),
        false => x,
    };
    new(part(z.re), part(z.im))
}

/// C requires an infinite product of an infinity, where the plain formula gives NaN.
fn multiply(a: Complex64, b: Complex64) -> Complex64 {
    let plain = a * b;
    match plain.re.is_nan() && plain.im.is_nan() && (is_infinite(a) || is_infinite(b)) {
        true => direction(a) * direction(b) * INFINITY,
        false => plain,
    }
}

/// Smith's division, with C's rules for zeros and infinities.
fn divide(a: Complex64, b: Complex64) -> Complex64 {
    let plain = if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    };
    let is_finite = |z: Complex64| z.re.is_finite() && z.im.is_finite();
    if !(plain.re.is_nan() && plain.im.is_nan()) {
        plain
    } else if b == new(0.0, 0.0) {
        a * copysign(INFINITY, b.re)
    } else if is_infinite(a) && is_finite(b) {
        direction(a) * b.conj() * INFINITY
    } else if is_infinite(b) && is_finite(a) {
        a * direction(b).conj() * 0.0
    } else {
        plain
    }
}

/// Defines each function for both precisions.
macro_rules! functions {
    ($z:ident: $($double:ident $single:ident $value:expr;)*) => {
        super::pairs! {$(
            fn $double(z: &Complex64) -> Complex64 { let $z = *z; $value }
            fn $single(z: &Complex32) -> Complex32 { let $z = widen(z); narrow($value) }
        )*}
    };
}

functions! { z:
    conj conjf z.conj();
    cproj cprojf projection(z);
    csqrt csqrtf square_root(z);
    cexp cexpf exponential(z);
    clog clogf logarithm(z);
    csinh csinhf hyperbolic_sine(z);
    ccosh ccoshf hyperbolic_cosine(z);
    ctanh ctanhf hyperbolic_tangent(z);
    csin csinf over_i(hyperbolic_sine(times_i(z)));
    ccos ccosf hyperbolic_cosine(times_i(z));
    ctan ctanf over_i(hyperbolic_tangent(times_i(z)));
    casin casinf inverse_sine(z);
    cacos cacosf inverse_cosine_and_sine(z).0;
    catan catanf over_i(inverse_hyperbolic_tangent(times_i(z)));
    casinh casinhf over_i(inverse_sine(times_i(z)));
    cacosh cacoshf inverse_hyperbolic_cosine(z);
    catanh catanhf inverse_hyperbolic_tangent(z);
}

super::pairs! {
    fn creal(z: &Complex64) -> f64 { z.re }
    fn crealf(z: &Complex32) -> f32 { z.re }
    fn cimag(z: &Complex64) -> f64 { z.im }
    fn cimagf(z: &Complex32) -> f32 { z.im }
    fn cabs(z: &Complex64) -> f64 { modulus(*z) }
    fn cabsf(z: &Complex32) -> f32 { modulus(widen(z)) as f32 }
    fn carg(z: &Complex64) -> f64 { atan2(z.im, z.re) }
    fn cargf(z: &Complex32) -> f32 { libm::atan2f(z.im, z.re) }
    fn cpow(z: &Complex64, w: &Complex64) -> Complex64 { power(*z, *w) }
    fn cpowf(z: &Complex32, w: &Complex32) -> Complex32 { narrow(power(widen(z), widen(w))) }

    fn __muldc3(a: f64, b: f64, c: f64, d: f64) -> Complex64 { multiply(new(a, b), new(c, d)) }
    fn __divdc3(a: f64, b: f64, c: f64, d: f64) -> Complex64 { divide(new(a, b), new(c, d)) }
    fn __mulsc3(a: f32, b: f32, c: f32, d: f32) -> Complex32 {
        narrow(multiply(new(a.into(), b.into()), new(c.into(), d.into())))
    }
    fn __divsc3(a: f32, b: f32, c: f32, d: f32) -> Complex32 {
        narrow(divide(new(a.into(), b.into()), new(c.into(), d.into())))
    }

    fn _FortranAzpowi(z: &Complex64, n: i32) -> Complex64 { integer_power(*z, n.into()) }
    fn _FortranAzpowk(z: &Complex64, n: i64) -> Complex64 { integer_power(*z, n) }
    fn _FortranAcpowi(z: &Complex32, n: i32) -> Complex32 { narrow(integer_power(widen(z), n.into())) }
    fn _FortranAcpowk(z: &Complex32, n: i64) -> Complex32 { narrow(integer_power(widen(z), n)) }
}
