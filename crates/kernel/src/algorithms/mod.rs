//! The kernels behind `map`, `reduce`, `scan` and `sort` of `devicertl_host::Program`.
//!
//! The crate of kernels names those that the program needs, with their types:
//!
//! ```
//! use devicertl_kernel::algorithms::{Max, Sum, map, reduce, scan, sort};
//! # #[devicertl_kernel::closure] fn halved() -> impl Fn(u32) -> f32 { |x| x as f32 / 2.0 }
//!
//! devicertl_kernel::instantiate!(map::<u32, halved>, reduce::<f64, Max>, scan::<u32, Sum>, sort::<f32>);
//! ```

mod key;
mod prefix;
mod radix;
mod unrolled;

use core::ops::Add;

pub use key::Key;
pub use prefix::scan;
pub use radix::sort;

use crate::{Closure, Element, Partitioned, Plain, Reduction, grid, kernel};

/// What a launch of [`scan`] or [`sort`] must provide.
#[doc(hidden)]
pub mod needs {
    pub use super::prefix::{SCAN_THREADS, scan_progress_words, scan_tile};
    pub use super::radix::{COUNTING, SORT_THREADS, sort_progress_words, sort_tile};
}

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident: [$($bound:tt)*] |$a:ident, $b:ident| $result:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        // SAFETY: it has no bytes.
        unsafe impl Plain for $name {}

        impl<T: $($bound)*> Closure<(T, T)> for $name {
            type Output = T;

            #[inline]
            fn call(self, ($a, $b): (T, T)) -> T {
                $result
            }
        }
    )*};
}

operators! {
    /// Adds two values.
    Sum: [Add<Output = T>] |a, b| a + b;
    /// Keeps the lesser of two values. With a NaN among them, the result is any of them.
    Min: [PartialOrd] |a, b| if b < a { b } else { a };
    /// Keeps the greater of two values. With a NaN among them, the result is any of them.
    Max: [PartialOrd] |a, b| if b > a { b } else { a };
}

/// Sets each element of `to` to `function` of that of `from`.
#[kernel]
pub fn map<T: Element, F: Closure<T, Output: Element>>(
    from: &[T],
    to: Partitioned<F::Output>,
    function: F,
) {
    for (index, element) in to {
        *element = function.call(from[index]);
    }
}

/// Combines all of `values`, of which each thread must have at least one.
#[kernel]
pub fn reduce<T: Plain, F: Closure<(T, T), Output = T>>(
    values: &[T],
    combine: F,
    total: Reduction<T>,
) {
    let combine = |a, b| combine.call((a, b));
    let later = grid::indices(grid::size()..values.len());
    let mine = later.fold(values[grid::thread()], |mine, index| {
        combine(mine, values[index])
    });
    total.reduce(mine, combine);
}
