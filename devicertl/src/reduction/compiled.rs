//! A reduction as the compiler hands it over: a list of variables, and callbacks that know them.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::step::Step;
use super::tree::{self, Operand};
use crate::mapping::Rank;
use crate::state::team::Region;

/// The addresses of one thread's variables.
pub type List = *mut *mut c_void;

/// The compiler's callback that fetches another thread's variables and may combine them into this
/// thread's. It takes the list, a lane, the offset that it passes on to `__kmpc_shuffle_*`, and the
/// number of an algorithm: [`COMBINE`] or [`DISCARD`].
pub type ShuffleFn = unsafe extern "C" fn(List, i16, i16, i16);

const COMBINE: i16 = 0;
/// No algorithm has this number, so the callback only shuffles.
const DISCARD: i16 = 3;

/// # Invariants
/// `shuffle` is the compiler's callback for `list`.
#[derive(Clone, Copy)]
pub struct Variables {
    pub list: List,
    /// At least the variables' total size.
    pub bytes: usize,
    pub shuffle: ShuffleFn,
}

impl Operand for Variables {
    #[inline(always)]
    fn absorb(&mut self, step: Step, wanted: bool) {
        let algorithm = if wanted { COMBINE } else { DISCARD };
        // SAFETY: the callback is the list's.
        unsafe { (self.shuffle)(self.list, 0, step.encode() as i16, algorithm) }
    }

    /// OpenMP does not say how often a combiner runs. But the combiner of a large type may append
    /// to a buffer, which would overflow if a value were combined twice.
    #[inline(always)]
    fn tolerates_waste(&self) -> bool {
        self.bytes <= 32
    }
}

impl Variables {
    /// Combines the values of the current region's threads, and returns whether this one has the
    /// result.
    ///
    /// # Safety
    /// The invariants hold, and every thread of the region makes this same call.
    #[inline(always)]
    pub unsafe fn reduce_in_region(mut self) -> bool {
        let threads = Region::CURRENT.rank();
        tree::in_team(
            &mut self,
            threads,
            threads.count,
            Region::CURRENT.fills_block(),
        );
        threads.index == 0
    }

    /// Combines the values of the block's first `values` threads into thread 0's.
    ///
    /// # Safety
    /// The invariants hold, and every thread of the block makes this same call.
    #[inline(always)]
    pub(super) unsafe fn reduce_in_block(mut self, values: u32) {
        tree::in_team(&mut self, Rank::in_block(), values, true);
    }
}

/// Moves one piece of a variable. The compiler's callback calls it through `__kmpc_shuffle_*`.
#[inline(always)]
pub fn shuffle<P: Copy>(piece: MaybeUninit<P>, offset: i16) -> MaybeUninit<P> {
    Step::decode(offset as u16).carry(piece)
}
