//! Loops in which a thread must remember how far it has come: static ones, ordered ones, and those
//! that it runs alone. In an ordered loop, the *turn* is the first iteration that has not finished.
//! A chunk's ordered regions may run when the turn has reached the chunk's start.

use super::next::Next;
use super::slot::Slot;
use crate::arch::{Gpu, Scope, Target, Team};
use crate::mapping::Rank;
use crate::state::task_state::{self, Construct, Dispatch};
use crate::state::team::Region;
use crate::sync::wait_nearby;
use crate::workshare::partition;
use crate::workshare::range::{Count, Range};

/// How far a thread is in a loop that hands out chunks, counted in iterations.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The loop's first value, its step and its last iteration.
    range: [u64; 3],
    /// Where this thread's next chunk starts, if the schedule is static and there is one.
    next: Option<u64>,
    size: u64,
    stride: u64,
    /// The first and last iteration of the chunk that the thread has taken.
    held: Option<(u64, u64)>,
    /// Whether that chunk has been returned to the compiler's loop.
    running: bool,
}

impl Construct for Dispatch {
    type State = Cursor;
}

/// Starts a loop. Under a static schedule, `static_part` is the thread's rank and the size of its
/// chunks, which is `None` if each thread gets one block.
#[inline(always)]
pub fn start(range: Option<[u64; 3]>, static_part: Option<(Rank, Option<u64>)>) {
    let mut cursor = Cursor {
        range: range.unwrap_or_default(),
        ..Cursor::default()
    };
    if let (Some([.., last]), Some((rank, size))) = (range, static_part) {
        (cursor.next, cursor.size, cursor.stride) = match size {
            Some(size) => {
                let start = size
                    .checked_mul(rank.index.into())
                    .filter(|_| rank.index < rank.count);
                (start, size, size.saturating_mul(rank.count.into()))
            }
            None => partition::block(last, rank).map_or((None, 0, 0), |(start, end)| {
                (Some(start), end - start + 1, u64::MAX)
            }),
        };
    }
    task_state::obtain().dispatch.set(cursor);
}

impl Cursor {
    fn take(&mut self) -> Option<(u64, u64)> {
        let [.., last] = self.range;
        let start = self.next.filter(|&start| start <= last)?;
        self.next = start.checked_add(self.stride);
        Some((
            start,
            start.saturating_add(self.size.wrapping_sub(1)).min(last),
        ))
    }
}

fn wait_for_turn(slot: Slot, start: u64) {
    wait_nearby(|| slot.turn().load() == start);
    // Takes in the ordered regions of earlier iterations.
    Team::acquire();
}

/// `slot` is `None` if the thread runs the loop alone.
#[inline(always)]
pub fn next<U: Count>(slot: Option<Slot>) -> Next<U> {
    let cursor = advance(slot).dispatch.get();
    let [first, step, last] = cursor.range.map(U::truncate);
    match cursor.held {
        None => Next::Finished,
        Some(_) if !cursor.running => Next::NotYet,
        Some((start, end)) => {
            let range = Range {
                first,
                step,
                last,
                headroom: U::zero(),
            };
            Next::chunk(range, (U::truncate(start), U::truncate(end)))
        }
    }
}

#[cold]
#[inline(never)]
fn advance(slot: Option<Slot>) -> &'static task_state::TaskState {
    let state = task_state::obtain_again();
    let mut cursor = state.dispatch.get();
    let ordered = slot.filter(|slot| slot.is_ordered());
    if cursor.running {
        if let (Some(slot), Some((start, end))) = (ordered, cursor.held) {
            wait_for_turn(slot, start);
            // Publishes this chunk's ordered regions with the turn.
            Team::release();
            slot.turn().store(end.wrapping_add(1));
        }
        cursor.held = None;
    }
    if cursor.held.is_none() {
        cursor.held = match slot.filter(|slot| !slot.has_static_schedule()) {
            Some(slot) => slot.take(Region::CURRENT),
            None => cursor.take(),
        };
    }
    cursor.running = match (cursor.held, ordered) {
        (None, _) => {
            slot.inspect(|slot| slot.leave(Region::CURRENT));
            false
        }
        // In lockstep, a lane that spun here would stop the lane that it waits for. So it returns
        // an empty chunk, and the compiler's loop asks again.
        (Some((start, _)), Some(slot)) if Target::LOCKSTEP => {
            Target::pause(0);
            slot.turn().load() == start
        }
        _ => true,
    };
    state.dispatch.set(cursor);
    state
}

/// Waits until every earlier iteration has been through its ordered region.
pub fn enter_ordered() {
    if Region::CURRENT.is_outermost()
        && let Some((start, _)) = task_state::current().and_then(|state| state.dispatch.get().held)
    {
        wait_for_turn(Slot::own(), start);
    }
}
