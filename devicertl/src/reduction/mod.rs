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
use crate::sync::warp::{frozen, map_pieces};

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
            // SAFETY: it is what another thread passed to this call, or else any bits are a `T`.
            self.value = (self.combine)(self.value, unsafe { frozen(other).assume_init() });
        }
    }
}

/// Combines the values of a warp's first `lanes.count` lanes, and gives lane 0 the result.
/// `combine` is associative and commutative.
///
/// # Safety
/// `lanes` is this lane's true rank, and all those lanes make this same call; or any bits are a
/// `T`.
#[inline(always)]
pub unsafe fn warp<T: Copy>(lanes: Rank, value: T, combine: impl FnMut(T, T) -> T) -> Option<T> {
    let mut operand = Value { value, combine };
    tree::in_warp(&mut operand, lanes, lanes.count);
    (lanes.index == 0).then_some(operand.value)
}

/// Combines the values of the team's first `values` threads, and gives thread 0 the result.
/// `combine` is associative and commutative.
///
/// # Safety
/// `threads` is [`Rank::in_block`], and `values` is from 1 to its count. Every thread of the block
/// makes this same call, or else any bits are a `T`.
#[inline(always)]
pub unsafe fn team<T: Copy>(
    threads: Rank,
    values: u32,
    value: T,
    combine: impl FnMut(T, T) -> T,
) -> Option<T> {
    let mut operand = Value { value, combine };
    tree::in_team(&mut operand, threads, values, true);
    (threads.index == 0).then_some(operand.value)
}
