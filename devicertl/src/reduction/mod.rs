//! Reductions: within a warp, then a team, then the grid.
//!
//! The order in which values are combined depends only on the launch's shape.

pub(crate) mod compiled;
pub(crate) mod grid;
mod scratch_pool;
mod step;
mod tree;

use core::mem::MaybeUninit;

use step::Step;
use tree::Operand;

use crate::mapping::Rank;
use crate::sync::warp::map_pieces;

struct Value<T, F> {
    value: T,
    combine: F,
}

impl<T: Copy, F: FnMut(T, T) -> T> Operand for Value<T, F> {
    #[inline(always)]
    fn absorb(&mut self, step: Step, wanted: bool) {
        let other = match size_of::<T>() {
            ..=4 => map_pieces(self.value, |piece: MaybeUninit<u32>| step.carry(piece)),
            _ => map_pieces(self.value, |piece: MaybeUninit<u64>| step.carry(piece)),
        };
        if wanted {
            // SAFETY: what is wanted is some thread's value.
            self.value = (self.combine)(self.value, unsafe { other.assume_init() });
        }
    }
}

/// Combines the values of a warp's first `lanes.count` lanes, which all call it. Lane 0 gets the
/// result. `combine` is associative and commutative.
#[inline(always)]
pub fn warp<T: Copy>(lanes: Rank, value: T, combine: impl FnMut(T, T) -> T) -> Option<T> {
    let mut operand = Value { value, combine };
    tree::in_warp(&mut operand, lanes, lanes.count);
    (lanes.index == 0).then_some(operand.value)
}

/// Combines the values of the first `values` threads of the team. Every thread calls it, at the
/// same place, and thread 0 gets the result. `combine` is associative and commutative.
#[inline(always)]
pub fn team<T: Copy>(
    threads: Rank,
    values: u32,
    value: T,
    combine: impl FnMut(T, T) -> T,
) -> Option<T> {
    let mut operand = Value { value, combine };
    tree::in_team(&mut operand, threads, values, true);
    (threads.index == 0).then_some(operand.value)
}
