//! The compiler's numbers for schedules.

use crate::debug::stop;
use crate::state::icv::Icvs;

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

/// Every schedule here is monotonic, which also serves where it need not be.
const MODIFIERS: i32 = 3 << 29;
const ORDERED: i32 = 32;

impl Schedule {
    #[inline(always)]
    pub fn decode(number: i32, chunk: i64) -> Self {
        let number = number & !MODIFIERS;
        let ordered = (65..=70).contains(&number);
        let (kind, chunk) = match if ordered { number - ORDERED } else { number } {
            33 | 45 | 91 => (Kind::Chunks, chunk),
            34 | 92 => (Kind::Blocks, 0),
            35 => (Kind::Dynamic, chunk),
            36 | 46 => (Kind::Guided, chunk),
            37 | 47 => Self::at_run_time(),
            38 => (Kind::Dynamic, 1),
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
        let (kind, chunk) = Icvs::current().schedule;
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
