//! Data that means the same to every thread, and to the host.

use core::mem::MaybeUninit;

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
/// Any other `Copy` type can travel as a [`MaybeUninit`].
///
/// # Safety
/// Every bit pattern is a valid value, and the type's layout is the same on the host and on GPUs.
#[diagnostic::on_unimplemented(
    note = "only numbers, and arrays, tuples and `#[derive(Plain)]` structs of them, are plain"
)]
pub unsafe trait Plain: Copy + 'static {}

macro_rules! plain {
    ($([$($generics:tt)*] $type:ty),* $(,)?) => {$(
        // SAFETY: it is a number, has no validity at all, or is made of plain parts.
        unsafe impl<$($generics)*> Plain for $type {}
    )*};
}

// 128-bit integers are left out: AMD aligns them differently from the host.
plain! {
    [] u8, [] u16, [] u32, [] u64, [] usize, [] f32,
    [] i8, [] i16, [] i32, [] i64, [] isize, [] f64,
    [T: Copy + 'static] MaybeUninit<T>,
    [T: Plain, const N: usize] [T; N],
    [A: Plain, B: Plain] (A, B),
    [A: Plain, B: Plain, C: Plain] (A, B, C),
    [A: Plain, B: Plain, C: Plain, D: Plain] (A, B, C, D),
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
        unsafe impl $crate::Plain for $name where $($type: $crate::Plain),* {}
    };
    ($($_other:tt)*) => {
        ::core::compile_error!("only a struct without generics can derive `Plain`");
    };
}
