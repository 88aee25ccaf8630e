//! Floating-point functions that `core` lacks, from the GPU vendors' libraries.
//!
//! [`Float`] has them as methods, with the names that `std` gives them. Their last bits may differ
//! between vendors, and from the host's.
//!
//! ```
//! use devicertl_kernel::math::Float;
//!
//! fn gaussian<T: Float>(x: T) -> T {
//!     (-x * x).exp()
//! }
//! assert_eq!(gaussian(0.0_f32), 1.0);
//! ```

use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::AtomicValue;

mod sealed {
    pub trait Sealed {}
}

/// Calls a function of the vendor's library, or on the host of the C library.
macro_rules! library {
    ($float:ident $suffix:literal $name:literal($($argument:ident),*)) => {{
        unsafe extern "C" {
            // The build gives it the vendor's name.
            #[cfg_attr(
                any(target_arch = "nvptx64", target_arch = "amdgpu"),
                link_name = concat!("__devicertl_math.", $name, ".", stringify!($float))
            )]
            #[cfg_attr(
                not(any(target_arch = "nvptx64", target_arch = "amdgpu")),
                link_name = concat!($name, $suffix)
            )]
            safe fn function($($argument: $float),*) -> $float;
        }
        function($($argument),*)
    }};
}

macro_rules! floats {
    (
        core: $($(#[$core_doc:meta])* $core:ident($($core_argument:ident),*)),*;
        instruction: $($(#[$native_doc:meta])* $native:ident($($native_argument:ident),*)),*;
        library: $($(#[$doc:meta])* $method:ident($($argument:ident),*) = $name:literal),*;
        approximate: $($(#[$fast_doc:meta])* $fast:ident = $fast_name:literal or $exact:ident),*;
    ) => {
        /// `f32` or `f64`.
        pub trait Float:
            sealed::Sealed + AtomicValue + Default + From<f32> + Sum + Neg<Output = Self>
            + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
            + AddAssign + SubAssign + MulAssign + DivAssign
        {
            $($(#[$core_doc])* fn $core(self, $($core_argument: Self),*) -> Self;)*
            $($(#[$native_doc])* fn $native(self, $($native_argument: Self),*) -> Self;)*
            $($(#[$doc])* fn $method(self, $($argument: Self),*) -> Self;)*
            $(
                $(#[$fast_doc])*
                #[doc = ""]
                #[doc = "For `f32` it is a few instructions, and good to about six digits for small arguments."]
                fn $fast(self) -> Self;
            )*

            /// `1 / sqrt(self)`, to within two units in the last place. For `f32` it is one instruction.
            fn rsqrt(self) -> Self;

            /// The sine and the cosine.
            #[inline]
            fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }

            /// A whole power, by repeated squaring.
            #[inline]
            fn powi(self, exponent: i32) -> Self {
                let (one, mut square, mut bits) = (Self::from(1.0), self, exponent.unsigned_abs());
                let mut power = one;
                while bits != 0 {
                    power *= if bits & 1 == 1 { square } else { one };
                    (square, bits) = (square * square, bits >> 1);
                }
                if exponent < 0 { one / power } else { power }
            }
        }

        floats!(@for f32 "f" $($core($($core_argument),*))*; $($native($($native_argument),*))*;
            $($method($($argument),*) $name)*; $($fast $fast_name $exact)*);
        floats!(@for f64 "" $($core($($core_argument),*))*; $($native($($native_argument),*))*;
            $($method($($argument),*) $name)*; $($fast $fast_name $exact)*);
    };
    (
        @for $float:ident $suffix:literal $($core:ident($($core_argument:ident),*))*;
        $($native:ident($($native_argument:ident),*))*; $($method:ident($($argument:ident),*) $name:literal)*;
        $($fast:ident $fast_name:literal $exact:ident)*
    ) => {
        impl sealed::Sealed for $float {}

        const _: () = {
            #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
            use core::$float::math as Native;
            #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
            type Native = $float;

            impl Float for $float {
                $(#[inline] fn $core(self, $($core_argument: Self),*) -> Self {
                    <$float>::$core(self, $($core_argument),*)
                })*
                $(#[inline] fn $native(self, $($native_argument: Self),*) -> Self {
                    Native::$native(self, $($native_argument),*)
                })*
                $(#[inline] fn $method(self, $($argument: Self),*) -> Self {
                    let x = self;
                    library!($float $suffix $name(x $(, $argument)*))
                })*
                $(#[inline] fn $fast(self) -> Self {
                    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
                    if const { size_of::<Self>() == size_of::<f32>() } {
                        let x = self;
                        return library!($float $suffix $fast_name(x));
                    }
                    Float::$exact(self)
                })*

                #[inline]
                fn rsqrt(self) -> Self {
                    let x = self;
                    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
                    return library!($float $suffix "rsqrt"(x));
                    #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
                    return x.sqrt().recip();
                }
            }
        };
    };
}

floats! {
    core:
        /// The magnitude.
        abs(),
        /// The lesser, or the one that is not NaN.
        min(other),
        /// The greater, or the one that is not NaN.
        max(other),
        /// The magnitude of `self`, with the sign of `sign`.
        copysign(sign);
    instruction:
        /// The square root, correctly rounded.
        sqrt(),
        /// `self * factor + term`, rounded once. Rust never fuses the two by itself.
        mul_add(factor, term),
        /// The whole number at or below it.
        floor(),
        /// The whole number at or above it.
        ceil(),
        /// The nearest whole number, with halves away from zero.
        round(),
        /// Its whole part.
        trunc();
    library:
        /// The sine of an angle in radians.
        sin() = "sin",
        /// The cosine.
        cos() = "cos",
        /// The tangent.
        tan() = "tan",
        /// The arcsine.
        asin() = "asin",
        /// The arccosine.
        acos() = "acos",
        /// The arctangent.
        atan() = "atan",
        /// The angle of the point `(other, self)`.
        atan2(other) = "atan2",
        /// The hyperbolic sine.
        sinh() = "sinh",
        /// The hyperbolic cosine.
        cosh() = "cosh",
        /// The hyperbolic tangent.
        tanh() = "tanh",
        /// The inverse of `sinh`.
        asinh() = "asinh",
        /// The inverse of `cosh`.
        acosh() = "acosh",
        /// The inverse of `tanh`.
        atanh() = "atanh",
        /// `e` to this power.
        exp() = "exp",
        /// 2 to this power.
        exp2() = "exp2",
        /// `exp(self) - 1`, accurate near zero.
        exp_m1() = "expm1",
        /// The natural logarithm.
        ln() = "log",
        /// `ln(1 + self)`, accurate near zero.
        ln_1p() = "log1p",
        /// The logarithm to base 2.
        log2() = "log2",
        /// The logarithm to base 10.
        log10() = "log10",
        /// A real power.
        powf(exponent) = "pow",
        /// The cube root.
        cbrt() = "cbrt",
        /// The distance of `(self, other)` from the origin.
        hypot(other) = "hypot",
        /// The error function.
        error_function() = "erf",
        /// One less the error function.
        complementary_error_function() = "erfc",
        /// The gamma function.
        tgamma() = "tgamma";
    approximate:
        /// An approximate `sin`.
        fast_sin = "fast_sin" or sin,
        /// An approximate `cos`.
        fast_cos = "fast_cos" or cos,
        /// An approximate `exp`.
        fast_exp = "fast_exp" or exp,
        /// An approximate `ln`.
        fast_ln = "fast_log" or ln;
}

/// [`Float::sqrt`] as a function.
pub fn sqrt<T: Float>(x: T) -> T {
    x.sqrt()
}

/// [`Float::mul_add`] as a function.
pub fn mul_add<T: Float>(a: T, b: T, c: T) -> T {
    a.mul_add(b, c)
}
