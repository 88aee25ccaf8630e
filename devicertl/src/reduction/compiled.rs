//! A reduction as the compiler hands it over: a list of variables, and callbacks that know them.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::step::Step;
use super::tree::{self, Operand};
use crate::mapping::Rank;
use crate::state::team::Region;

/// The addresses of one thread's variables.
pub type List = *mut *mut c_void;

/// Takes the list, a lane, an offset for the shuffles, and what to do with what they bring.
pub type ShuffleFn = unsafe extern "C" fn(List, i16, i16, i16);

const COMBINE: i16 = 0;
/// No algorithm has this number, so the callback only shuffles.
const DISCARD: i16 = 3;

/// # Invariants
/// `shuffle` is the compiler's callback for `list`.
#[derive(Clone, Copy)]
pub struct Variables {
    pub list: List,
    /// No less than their total size.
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

    /// OpenMP does not say how often a combiner runs. But one for a larger type may be filling a
    /// buffer, which values that are counted twice would overflow.
    #[inline(always)]
    fn tolerates_waste(&self) -> bool {
        self.bytes <= 32
    }
}

impl Variables {
    /// Combines the values of the current region's threads. Returns whether this thread has the result.
    #[inline(always)]
    pub fn reduce_in_region(mut self) -> bool {
        let threads = Region::CURRENT.rank();
        tree::in_team(
            &mut self,
            threads,
            threads.count,
            Region::CURRENT.fills_block(),
        );
        threads.index == 0
    }

    /// Combines the values of the block's first threads into thread 0's.
    #[inline(always)]
    pub(super) fn reduce_in_block(mut self, values: u32) {
        tree::in_team(&mut self, Rank::in_block(), values, true);
    }
}

/// What the callback calls for each piece of each variable.
#[inline(always)]
pub fn shuffle<P: Copy>(piece: MaybeUninit<P>, offset: i16) -> MaybeUninit<P> {
    Step::decode(offset as u16).carry(piece)
}
