//! Reductions over the whole grid.

use core::marker::PhantomData;

use devicertl::arch::{Device, Scope};
use devicertl::mapping::Rank;
use devicertl::reduction;
use devicertl::sync::Atomic;

use crate::abi::{Packing, Parameter, Partials, Total, Words};
use crate::{Plain, grid, team};

/// A kernel parameter: a result for the host, combined from one value of each thread.
///
/// ```
/// # use devicertl_kernel::{Reduction, grid, kernel};
/// #[kernel]
/// fn extremes(x: &[f32], range: Reduction<(f32, f32)>) {
///     let widen = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
///     let empty = (f32::INFINITY, f32::NEG_INFINITY);
///     range.reduce(grid::indices(0..x.len()).map(|i| (x[i], x[i])).fold(empty, widen), widen);
/// }
/// ```
///
/// A `Copy` type that is not [`Plain`] goes as a [`MaybeUninit`](core::mem::MaybeUninit).
///
/// Each thread gives one value, and no more:
///
/// ```compile_fail,E0382
/// # use devicertl_kernel::{Reduction, grid, kernel};
/// #[kernel]
/// fn sum(x: &[f32], total: Reduction<f32>) {
///     for i in grid::indices(0..x.len()) {
///         total.reduce(x[i], |a, b| a + b);
///     }
/// }
/// ```
pub struct Reduction<'a, T> {
    total: *mut Total<T>,
    partials: *mut Partials<T>,
    launch: PhantomData<&'a mut T>,
}

impl<'a, T: Plain> Parameter<'a> for Reduction<'a, T> {
    const PACKING: Packing = Packing::of::<T>("reduction", 2, 0);

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host packed both addresses.
        unsafe {
            Self {
                total: words.take(),
                partials: words.take(),
                launch: PhantomData,
            }
        }
    }
}

impl<T: Plain> Reduction<'_, T> {
    /// Combines every thread's `value`. [Collective](crate#collective-calls) over the grid, though
    /// no team waits for another.
    ///
    /// `combine` should be associative and commutative. The order depends only on the launch's
    /// shape and the warp's width, so a floating-point sum has the same bits in every run.
    #[inline]
    pub fn reduce(self, value: T, combine: impl Fn(T, T) -> T) {
        // SAFETY: the host made room for a value from each team, and only atomics touch the
        // counter.
        let (arrived, values) = unsafe {
            let arrived = Atomic::<u32, Device>::at(&raw mut (*self.partials).arrived);
            (arrived, (&raw mut (*self.partials).values).cast::<T>())
        };
        let is_last = team::reduce(value, &combine).is_some_and(|partial| {
            // SAFETY: the place is this team's, and is read only after the team has arrived.
            unsafe { values.add(team::index()).write(partial) };
            // Publishes the value with the arrival.
            Device::release();
            arrived.add(1) as usize + 1 == grid::teams()
        });
        if team::broadcast(u32::from(is_last)) == 0 {
            return;
        }
        // Takes in the values that the other teams published.
        Device::acquire();
        // SAFETY: every team has written its value.
        let mine = team::indices(0..grid::teams())
            .map(|team| unsafe { values.add(team).read() })
            .reduce(&combine);
        // With fewer teams than threads, the later threads have read no value, and are left out.
        let holders = grid::teams().min(team::size()) as u32;
        // SAFETY: any bits make a plain value, and `holders` is from 1 to the team's size.
        let total =
            unsafe { reduction::team(Rank::in_block(), holders, mine.unwrap_or(value), combine) };
        if let Some(total) = total {
            arrived.store(0);
            // SAFETY: one thread of the grid gets here, and the host reads after the kernel's end.
            unsafe {
                self.total.write(Total {
                    finished: 1,
                    value: total,
                })
            };
        }
    }
}
