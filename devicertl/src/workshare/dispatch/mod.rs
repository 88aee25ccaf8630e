//! Loops whose threads ask for one chunk after another.
//!
//! Plain dynamic and guided loops need only the [`slot`] that the team shares. Ordered loops,
//! static ones and those that a thread runs alone also keep a [`cursor`] for each thread.

mod cursor;
mod next;
mod slot;

pub use cursor::enter_ordered;
pub use next::Next;
use slot::Slot;
pub use slot::reset;

use super::chunks::Chunks;
use super::doacross;
use super::range::{Count, Range};
use super::schedule::{Kind, Schedule};
use crate::mapping::{Rank, per_file};
use crate::state::team::Region;

/// Starts a loop. `range` is `None` if it is empty.
#[inline(always)]
pub fn start<U: Count>(region: Region, range: Option<Range<U>>, schedule: Schedule) {
    if !per_file::runs_own_kernel() {
        crate::state::not_set_up();
    }
    if !region.is_outermost() {
        return cursor::start(range.map(to_words), Some((Rank::ALONE, None)));
    }
    let threads = region.rank();
    let static_part = match schedule.kind {
        Kind::Blocks => Some(None),
        _ if schedule.kind == Kind::Chunks || doacross::limits_lanes() => {
            Some(Some(schedule.chunk))
        }
        _ => None,
    };
    let size = U::truncate(schedule.chunk);
    let chunks = range.map(|range| {
        let guided = schedule.kind == Kind::Guided;
        (range, Chunks::new(range.last, size, guided, threads.count))
    });
    Slot::own().enter(chunks, static_part.is_some(), schedule.ordered);
    if static_part.is_some() || schedule.ordered {
        cursor::start(
            range.map(to_words),
            static_part.map(|size| (doacross::rank(threads), size)),
        );
    }
}

fn to_words<U: Count>(range: Range<U>) -> [u64; 3] {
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
