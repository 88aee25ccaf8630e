//! Loops whose threads ask for one chunk after another.
//!
//! Plain dynamic and guided loops need only the team's [`slot`]. Any other also keeps a
//! [`cursor`] for each thread.

mod cursor;
mod slot;

pub use cursor::enter_ordered;
use slot::Slot;
pub use slot::reset;

use super::chunks::Chunks;
use super::doacross;
use super::range::{Count, Range};
use super::schedule::{Kind, Schedule};
use crate::mapping::{Seat, copies};
use crate::state::team::Region;

/// The answer to a thread that asks for work.
pub enum Next<U> {
    /// The iterations from `lower` to `upper` inclusive.
    Chunk {
        lower: U,
        upper: U,
        step: U,
        has_last: bool,
    },
    /// Nothing now, but ask again.
    NotYet,
    Finished,
}

impl<U: Count> Next<U> {
    #[inline(always)]
    fn chunk(range: Range<U>, (start, end): (U, U)) -> Self {
        let (lower, upper) = (range.value(start), range.value(end));
        Self::Chunk {
            lower,
            upper,
            step: range.step,
            has_last: end == range.last,
        }
    }
}

/// Starts a loop. `range` is `None` if it is empty.
#[inline(always)]
pub fn start<U: Count>(region: Region, range: Option<Range<U>>, schedule: Schedule) {
    if !copies::file_has_kernel() {
        crate::state::not_set_up();
    }
    if !region.is_outermost() {
        return cursor::start(range.map(widen), Some((Seat::ALONE, None)));
    }
    let threads = region.seat();
    let fixed_share = match schedule.kind {
        Kind::Blocks => Some(None),
        _ if schedule.kind == Kind::Chunks || doacross::limits_lanes() => {
            Some(Some(schedule.chunk))
        }
        _ => None,
    };
    let size = U::truncate(schedule.chunk);
    let chunks = range.map(|range| {
        (
            range,
            Chunks::new(
                range.last,
                size,
                schedule.kind == Kind::Guided,
                threads.count,
            ),
        )
    });
    Slot::own().enter(chunks, fixed_share.is_some(), schedule.ordered);
    if fixed_share.is_some() || schedule.ordered {
        cursor::start(
            range.map(widen),
            fixed_share.map(|size| (doacross::seat(threads), size)),
        );
    }
}

fn widen<U: Count>(range: Range<U>) -> [u64; 3] {
    [range.first.into(), range.step.into(), range.last.into()]
}

#[inline(always)]
pub fn next<U: Count>(region: Region) -> Next<U> {
    let slot = region.is_outermost().then(Slot::own);
    let Some(slot) = slot.filter(|slot| !slot.needs_cursor()) else {
        return cursor::next(slot);
    };
    match slot.take(region) {
        Some(chunk) => Next::chunk(slot.range(), chunk),
        None => {
            slot.leave(region);
            Next::Finished
        }
    }
}
