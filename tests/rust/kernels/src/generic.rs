//! Generic kernels, closures, maths and unusual elements.

use core::ops::Mul;

use devicertl_kernel::algorithms::{Max, Min, Sum, map, reduce, scan, sort};
use devicertl_kernel::prelude::*;
pub use half::{bf16, f16};
pub use num_complex::Complex;

#[kernel]
pub fn square<T>(data: Partitioned<T>)
where
    T: Plain + Mul<Output = T>,
{
    data.into_iter().for_each(|(_, x)| *x = *x * *x);
}

instantiate!(
    square::<f16>,
    square::<bf16>,
    square::<Complex<f32>>,
    square::<u32>
);

/// Each instance, and each place, must have its own memory.
#[kernel(max_threads = N)]
pub fn reverse_twice<T: Plain, const N: usize>(
    mut first: Partitioned<T>,
    mut second: Partitioned<T>,
) {
    let staged = [shared_cells![T; N], shared_cells![T; N]];
    for (data, staged) in [first.iter_mut(), second.iter_mut()]
        .into_iter()
        .zip(staged)
    {
        data.for_each(|(i, x)| staged[i].set(*x));
    }
    team::barrier();
    for (data, staged) in [first.iter_mut(), second.iter_mut()]
        .into_iter()
        .zip(staged)
    {
        data.for_each(|(i, x)| *x = staged[N - 1 - i].get());
    }
}

instantiate!(reverse_twice::<u8, 70>, reverse_twice::<(f64, u16), 3>);

#[closure]
pub fn above(limit: i32) -> impl Fn(i32) -> bool {
    move |x| x > limit
}

#[kernel]
pub fn exclusive_or(flags: &[bool], other: bool, out: Partitioned<bool>) {
    out.into_iter()
        .for_each(|(i, flag)| *flag = flags[i] ^ other);
}

/// Composes functions of the form `a * x + b`, which is associative and not commutative.
#[closure]
pub fn then() -> impl Fn((u32, u64), (u32, u64)) -> (u32, u64) {
    |(a, b), (c, d)| {
        (
            a.wrapping_mul(c),
            (b.wrapping_mul(c.into()).wrapping_add(d) as u32).into(),
        )
    }
}

instantiate!(
    map::<i32, above>,
    reduce::<i32, Sum>,
    reduce::<i32, Min>,
    reduce::<i32, Max>
);
instantiate!(
    scan::<i32, Sum>,
    scan::<(u32, u64), then>,
    sort::<i32>,
    sort::<f64>,
    sort::<u16>
);

pub const FUNCTIONS: usize = 43;

/// Every method of `Float`, for an `x` between 0 and 1. The last four are approximate.
pub fn functions<T: Float>(x: T) -> [T; FUNCTIONS] {
    let y = x + T::from(1.5);
    [
        (-x).abs(),
        x.min(y),
        x.max(y),
        x.copysign(-y),
        x.sqrt(),
        x.mul_add(y, x),
        y.floor(),
        y.ceil(),
        y.round(),
        y.trunc(),
        x.sin(),
        x.cos(),
        x.tan(),
        x.asin(),
        x.acos(),
        x.atan(),
        x.atan2(y),
        x.sinh(),
        x.cosh(),
        x.tanh(),
        x.asinh(),
        y.acosh(),
        x.atanh(),
        x.exp(),
        x.exp2(),
        x.exp_m1(),
        x.ln(),
        x.ln_1p(),
        x.log2(),
        x.log10(),
        x.powf(y),
        y.powi(-5),
        x.cbrt(),
        x.hypot(y),
        x.error_function(),
        x.complementary_error_function(),
        y.tgamma(),
        x.rsqrt(),
        x.sin_cos().1,
        x.fast_sin(),
        x.fast_cos(),
        x.fast_exp(),
        x.fast_ln(),
    ]
}

#[kernel]
pub fn tabulate<T: Float>(x: T, out: Partitioned<[T; FUNCTIONS]>) {
    out.into_iter().for_each(|(_, row)| *row = functions(x));
}

instantiate!(tabulate::<f32>, tabulate::<f64>);
