//! What a region's threads share about a loop.
//!
//! There are two slots, used in turn, so that no barrier is needed: threads may start the next
//! loop while others finish this one. The last to leave a slot clears it for the loop after next.

use crate::arch::{Gpu, MAX_THREADS, Scope, Target, Team};
use crate::mapping;
use crate::mapping::storage::{TeamCell, team_cell};
use crate::state::team::Region;
use crate::sync::{Atomic, wait_nearby, warp};
use crate::workshare::chunks::Chunks;
use crate::workshare::range::{Count, Range};

const SLOTS: usize = 2;
/// A region's loops are numbered modulo two to this power, which is enough to tell the loop that is
/// in a slot from the next one that will use it.
const NUMBER_BITS: u32 = 2;
const NUMBERS_IN_WORD: u32 = u32::BITS / NUMBER_BITS;
const STATIC_SCHEDULE: u32 = 1;
const ORDERED: u32 = 2;

#[repr(C, align(16))]
struct Progress {
    /// The number of the loop that may use the slot.
    open_to: Atomic<u32, Team>,
    chunks_taken: Atomic<u32, Team>,
    threads_left: Atomic<u32, Team>,
}

/// The fields of a [`Range`] and of its [`Chunks`].
struct Description {
    first: Atomic<u64, Team>,
    step: Atomic<u64, Team>,
    last: Atomic<u64, Team>,
    size: Atomic<u64, Team>,
}

fn read<U: Count>(field: &Atomic<u64, Team>) -> U {
    U::truncate(field.load())
}

// Each thread writes the same description as it enters a loop, so none waits for another to do it.
// These are separate variables so that the optimiser can see which of them a kernel only sets to
// zero.
team_cell!(loop_progress: [Progress; SLOTS]);
team_cell!(loop_descriptions: [Description; SLOTS]);
team_cell!(loop_guided_sizes: [Atomic<u64, Team>; SLOTS]);
team_cell!(loop_flags: [Atomic<u32, Team>; SLOTS]);
team_cell! {
    /// In an ordered loop, the first iteration that has not finished.
    loop_turns: [Atomic<u64, Team>; SLOTS]
}
team_cell! {
    /// For each thread, the number of its next loop in this region. Only that thread changes its
    /// bits, so the atomics need no ordering.
    loop_numbers: [Atomic<u32, Team>; (MAX_THREADS / NUMBERS_IN_WORD) as usize]
}

/// # Safety
/// One thread calls it, before the barrier that starts an outermost region.
#[inline(always)]
pub unsafe fn reset() {
    // SAFETY: no thread uses these variables outside a region.
    unsafe {
        for number in 0..SLOTS as u32 {
            loop_progress().at(number).set(Progress {
                open_to: Atomic::new(number),
                chunks_taken: Atomic::new(0),
                threads_left: Atomic::new(0),
            });
            loop_turns().at(number).set(Atomic::new(0));
        }
    }
    for word in 0..mapping::threads().div_ceil(NUMBERS_IN_WORD) {
        item(loop_numbers(), word).store(0);
    }
}

/// An item of one of this file's variables, all of which are made of atomics.
#[inline(always)]
fn item<T, const N: usize>(variable: &'static TeamCell<[T; N]>, index: u32) -> &'static T {
    // SAFETY: only `reset` sets them, and it or `Slot::enter` stores to each atomic before any
    // load.
    unsafe { variable.at(index).shared() }
}

/// The word that holds this thread's loop number, and the number's shift in that word.
#[inline(always)]
fn own_number() -> (&'static Atomic<u32, Team>, u32) {
    let thread = mapping::thread();
    let word = item(loop_numbers(), thread / NUMBERS_IN_WORD);
    (word, thread % NUMBERS_IN_WORD * NUMBER_BITS)
}

/// The slot of the loop with this number.
#[derive(Clone, Copy)]
pub struct Slot(u32);

impl Slot {
    #[inline(always)]
    pub fn own() -> Self {
        let (word, shift) = own_number();
        Self((word.load() >> shift) % (1 << NUMBER_BITS))
    }

    fn number_after(self, loops: u32) -> u32 {
        (self.0 + loops) % (1 << NUMBER_BITS)
    }

    fn progress(self) -> &'static Progress {
        item(loop_progress(), self.0)
    }

    fn description(self) -> &'static Description {
        item(loop_descriptions(), self.0)
    }

    fn guided_size(self) -> &'static Atomic<u64, Team> {
        item(loop_guided_sizes(), self.0)
    }

    fn flags(self) -> &'static Atomic<u32, Team> {
        item(loop_flags(), self.0)
    }

    pub fn turn(self) -> &'static Atomic<u64, Team> {
        item(loop_turns(), self.0)
    }

    #[inline(always)]
    pub fn enter<U: Count>(
        self,
        work: Option<(Range<U>, Chunks<U>)>,
        static_schedule: bool,
        ordered: bool,
    ) {
        wait_nearby(|| self.progress().open_to.load() == self.0);
        // Orders this loop after the slot's clearing, and after all reads of its last description.
        Team::acquire();
        let Description {
            first,
            step,
            last,
            size,
        } = self.description();
        if let Some((range, chunks)) = work {
            first.store(range.first.into());
            step.store(range.step.into());
            last.store(range.last.into());
            size.store(chunks.size.into());
            self.guided_size().store(chunks.guided_size.into());
        } else {
            size.store(0);
            self.guided_size().store(0);
        }
        self.flags()
            .store((STATIC_SCHEDULE * u32::from(static_schedule)) | (ORDERED * u32::from(ordered)));
    }

    #[inline(always)]
    pub fn needs_cursor(self) -> bool {
        self.flags().load() != 0
    }

    pub fn has_static_schedule(self) -> bool {
        self.flags().load() & STATIC_SCHEDULE != 0
    }

    pub fn is_ordered(self) -> bool {
        self.flags().load() & ORDERED != 0
    }

    #[inline(always)]
    pub fn range<U: Count>(self) -> Range<U> {
        Range {
            first: read(&self.description().first),
            step: read(&self.description().step),
            last: read(&self.description().last),
            headroom: U::zero(),
        }
    }

    /// Takes this thread's next chunk. Lanes that are here together for the same loop share one
    /// atomic addition, which the first of them makes.
    #[inline(always)]
    pub fn take<U: Count>(self, region: Region) -> Option<(U, U)> {
        let lanes = Target::active_lanes();
        let party = warp::matching(lanes, self.0, SLOTS.ilog2());
        let rank = party.rank(Target::lane());
        let first = if rank == 0 {
            self.progress().chunks_taken.add(party.count())
        } else {
            0
        };
        // SAFETY: the party's first lane is one of `lanes`.
        let number = unsafe { warp::shuffle(lanes, first, party.lowest()) } + rank;
        let (guided_size, threads) = (read(self.guided_size()), region.rank().count);
        Chunks {
            last: read(&self.description().last),
            size: read(&self.description().size),
            guided_size,
            threads,
        }
        .get(number)
    }

    #[inline(always)]
    pub fn leave(self, region: Region) {
        let progress = self.progress();
        let (word, shift) = own_number();
        word.add(self.number_after(1).wrapping_sub(self.0) << shift);
        // This thread has finished with the slot before it is counted.
        Team::release();
        if progress.threads_left.add(1) + 1 == region.rank().count {
            // Every thread has finished with it before it is cleared.
            Team::acquire();
            progress.chunks_taken.store(0);
            progress.threads_left.store(0);
            self.turn().store(0);
            // It is clear before it is opened.
            Team::release();
            progress.open_to.store(self.number_after(SLOTS as u32));
        }
    }
}
