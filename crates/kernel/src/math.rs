//! Floating-point operations that GPUs have as instructions, and that `core` lacks.
//!
//! For `sin`, `exp` and the rest, use a `no_std` crate such as `libm`.
//!
//! ```
//! use devicertl_kernel::math::{mul_add, sqrt};
//! assert_eq!(sqrt(mul_add(3.0, 3.0, 16.0_f32)), 5.0);
//! ```

/// `f32` or `f64`.
pub trait Float: sealed::Operations {}

mod sealed {
    pub trait Operations {
        fn square_root(self) -> Self;
        fn fused(self, factor: Self, term: Self) -> Self;
    }
}

macro_rules! floats {
    ($($float:ident),*) => {$(
        impl Float for $float {}

        const _: () = {
            #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
            use core::$float::math as Native;
            #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
            type Native = $float;

            impl sealed::Operations for $float {
                #[inline]
                fn square_root(self) -> Self {
                    Native::sqrt(self)
                }

                #[inline]
                fn fused(self, factor: Self, term: Self) -> Self {
                    Native::mul_add(self, factor, term)
                }
            }
        };
    )*};
}

floats!(f32, f64);

/// The square root, correctly rounded.
pub fn sqrt<T: Float>(x: T) -> T {
    x.square_root()
}

/// `a * b + c`, rounded once. Rust never fuses the two by itself.
pub fn mul_add<T: Float>(a: T, b: T, c: T) -> T {
    a.fused(b, c)
}
