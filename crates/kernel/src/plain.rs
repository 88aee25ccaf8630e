//! Data that means the same to every thread, and to the host.

use core::mem::MaybeUninit;

use crate::abi::hash;

/// A type for which any bytes are a valid value: numbers, and arrays, tuples and structs of them.
///
/// ```
/// use devicertl_kernel::Plain;
///
/// #[derive(Clone, Copy, Plain)]
/// struct Particle {
///     position: [f32; 3],
///     charge: i8,
/// }
/// ```
///
/// References, `bool`s and enums are not plain:
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy, devicertl_kernel::Plain)]
/// struct Named {
///     name: &'static str,
/// }
/// ```
///
/// Any other `Copy` type can travel as a [`MaybeUninit`]. With the Cargo features `half` and
/// `num-complex`, those crates' `f16`, `bf16` and `Complex` are plain too.
///
/// # Safety
/// Every bit pattern is a valid value, and the type's layout is the same on the host and on GPUs.
#[diagnostic::on_unimplemented(
    note = "only numbers, and arrays, tuples and `#[derive(Plain)]` structs of them, are plain"
)]
pub unsafe trait Plain: Copy + 'static {
    /// A hash of the numbers that the type is made of, for a kernel's signature.
    #[doc(hidden)]
    const FORM: u64 = 0;
}

macro_rules! plain {
    ($([$($generics:tt)*] $type:ty = $kind:literal $parts:expr;)*) => {$(
        // SAFETY: it is a number, has no validity at all, or is made of plain parts.
        unsafe impl<$($generics)*> Plain for $type {
            const FORM: u64 = hash($kind, &$parts);
        }
    )*};
    ($kind:literal: $($number:ty),*) => {
        plain!($([] $number = $kind [size_of::<Self>() as u64];)*);
    };
}

// 128-bit integers are left out: AMD aligns them differently from the host. The sign is no part of
// the form, since that of `c_char` may differ.
plain!("integer": u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
plain!("float": f32, f64);
plain! {
    [T: Copy + 'static] MaybeUninit<T> = "bytes" [];
    [T: Plain, const N: usize] [T; N] = "array" [T::FORM, N as u64];
    [A: Plain, B: Plain] (A, B) = "fields" [A::FORM, B::FORM];
    [A: Plain, B: Plain, C: Plain] (A, B, C) = "fields" [A::FORM, B::FORM, C::FORM];
    [A: Plain, B: Plain, C: Plain, D: Plain] (A, B, C, D) = "fields" [A::FORM, B::FORM, C::FORM, D::FORM];
}

#[cfg(feature = "half")]
plain! {
    [] half::f16 = "f16" [];
    [] half::bf16 = "bf16" [];
}
#[cfg(feature = "num-complex")]
plain!([T: Plain] num_complex::Complex<T> = "complex" [T::FORM];);

/// A type that buffers can hold and kernels can take: any that is [`Plain`], and `bool`.
///
/// A `bool` is not plain, since a mistake in a collective call could give it any bits:
///
/// ```compile_fail,E0277
/// devicertl_kernel::team::broadcast(true);
/// ```
///
/// # Safety
/// Zeros are a valid value, and the type's layout is the same on the host and on GPUs.
#[diagnostic::on_unimplemented(
    note = "only `bool`, numbers, and arrays, tuples and `#[derive(Plain)]` structs of numbers go to a GPU"
)]
pub unsafe trait Element: Copy + 'static {
    #[doc(hidden)]
    const ELEMENT_FORM: u64;
}

// SAFETY: a plain type promises more.
unsafe impl<T: Plain> Element for T {
    const ELEMENT_FORM: u64 = T::FORM;
}

// SAFETY: zero is `false`, and a `bool` is one byte everywhere.
unsafe impl Element for bool {
    const ELEMENT_FORM: u64 = hash("bool", &[]);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __derive_plain {
    ($(#[$_meta:meta])* $_vis:vis struct $name:ident {
        $($(#[$_field_meta:meta])* $_field_vis:vis $_field:ident: $type:ty),* $(,)?
    }) => {
        $crate::__derive_plain!(struct $name($($type),*););
    };
    ($(#[$_meta:meta])* $_vis:vis struct $name:ident(
        $($(#[$_field_meta:meta])* $_field_vis:vis $type:ty),* $(,)?
    );) => {
        // SAFETY: every field is plain.
        unsafe impl $crate::Plain for $name where $($type: $crate::Plain),* {
            const FORM: u64 = $crate::abi::hash("fields", &[$(<$type as $crate::Plain>::FORM),*]);
        }
    };
    ($($_other:tt)*) => {
        ::core::compile_error!("only a struct without generics can derive `Plain`");
    };
}
