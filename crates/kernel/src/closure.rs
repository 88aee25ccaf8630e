//! Closures that the host passes to a kernel.

use crate::Plain;

/// A function that a kernel can take, with the values that it has captured.
///
/// [`#[closure]`](macro@crate::closure) makes one. `A` is its argument, or a tuple if it has several.
///
/// ```
/// use devicertl_kernel::prelude::*;
///
/// #[closure]
/// pub fn scaled(factor: f32) -> impl Fn(f32) -> f32 {
///     move |x| factor * x
/// }
///
/// #[kernel]
/// pub fn apply<F: Closure<f32, Output = f32>>(function: F, data: Partitioned<f32>) {
///     for (_, x) in data {
///         *x = function.call(*x);
///     }
/// }
///
/// instantiate!(apply::<scaled>);
/// # assert_eq!(scaled(2.0).call(4.0), 8.0);
/// ```
///
/// The host then passes `scaled(2.0)`. What a closure captures must be [`Plain`]:
///
/// ```compile_fail,E0277
/// #[devicertl_kernel::closure]
/// fn looked_up(table: &'static [f32]) -> impl Fn(usize) -> f32 {
///     move |i| table[i]
/// }
/// ```
pub trait Closure<A>: Plain {
    /// Its result.
    type Output;

    /// Calls it.
    fn call(self, arguments: A) -> Self::Output;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __closure {
    (@call $function:ident $all:ident) => { $function() };
    (@call $function:ident $all:ident $_a:ty) => { $function($all) };
    (@call $function:ident $all:ident $_a:ty, $_b:ty) => { $function($all.0, $all.1) };
    (@call $function:ident $all:ident $_a:ty, $_b:ty, $_c:ty) => { $function($all.0, $all.1, $all.2) };
    (
        $(#[$meta:meta])* $vis:vis fn $name:ident($($capture:ident: $type:ty),* $(,)?)
        -> impl Fn($($argument:ty),*) -> $output:ty $body:block
    ) => {
        $(#[$meta])*
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, $crate::Plain)]
        $vis struct $name { $($capture: $type),* }

        $(#[$meta])*
        $vis const fn $name($($capture: $type),*) -> $name {
            $name { $($capture),* }
        }

        #[allow(unused_parens, unused_variables)]
        impl $crate::Closure<($($argument),*)> for $name {
            type Output = $output;

            #[inline]
            fn call(self, all: ($($argument),*)) -> $output {
                #[inline]
                fn $name($($capture: $type),*) -> impl Fn($($argument),*) -> $output $body
                let function = $name($(self.$capture),*);
                $crate::__closure!(@call function all $($argument),*)
            }
        }
    };
    ($($_other:tt)*) => {
        ::core::compile_error!(
            "a closure has the form `fn name(captured: Type, ...) -> impl Fn(A, ...) -> R { ... }`, \
             with up to three arguments and no generics"
        );
    };
}
