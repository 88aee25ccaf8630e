//! The compiler's numbers for schedules.

use devicertl_abi::schedule::*;

use crate::debug::stop;
use crate::state::task_state;

/// Who gets which iterations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Blocks,
    Chunks,
    Dynamic,
    Guided,
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub kind: Kind,
    pub chunk: u64,
    pub ordered: bool,
}

impl Schedule {
    #[inline(always)]
    pub fn decode(number: i32, chunk: i64) -> Self {
        // Every schedule here is monotonic, which OpenMP also allows where `nonmonotonic` is asked
        // for.
        let number = number & !MODIFIERS;
        let ordered = (STATIC_CHUNKED + ORDERED..=AUTO + ORDERED).contains(&number);
        let (kind, chunk) = match if ordered { number - ORDERED } else { number } {
            STATIC_CHUNKED | SIMD_STATIC_CHUNKED | DISTRIBUTE_CHUNKED => (Kind::Chunks, chunk),
            ROUND_THE_GRID => (Kind::Chunks, 1),
            STATIC | DISTRIBUTE => (Kind::Blocks, 0),
            DYNAMIC => (Kind::Dynamic, chunk),
            GUIDED | SIMD_GUIDED => (Kind::Guided, chunk),
            RUNTIME | SIMD_RUNTIME => Self::at_run_time(),
            AUTO => (Kind::Dynamic, 1),
            _ => stop!(
                "the compiler asked for schedule %ld, which is unknown",
                number
            ),
        };
        Self {
            kind,
            chunk: chunk.max(1) as u64,
            ordered,
        }
    }

    #[inline(always)]
    fn at_run_time() -> (Kind, i64) {
        let (kind, chunk) = task_state::icvs().schedule;
        // An `omp_sched_t` has its modifier in the top bit.
        let kind = match kind & 0xff {
            1 if chunk > 0 => Kind::Chunks,
            1 => Kind::Blocks,
            3 => Kind::Guided,
            _ => Kind::Dynamic,
        };
        (kind, chunk.into())
    }
}
