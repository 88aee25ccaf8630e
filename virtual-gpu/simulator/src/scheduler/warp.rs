//! A warp or wavefront: what each of its lanes is waiting for.

use std::ops::Range;

use devicertl_virtual_abi::Op;

pub struct Warp {
    /// Its threads, as indices in the team.
    pub threads: Range<usize>,
    /// The lanes that have not ended.
    pub live: u64,
    /// The lanes that have run to the kernel's end.
    pub returned: u64,
    /// The lanes that can go on.
    pub ready: u64,
    /// Those of them that go on by looking at memory or the time, or after a sleep.
    pub polling: u64,
    /// The lanes that wait at a barrier.
    pub at_barrier: u64,
    /// Whether the warp counts as having reached a barrier.
    pub has_arrived: bool,
    /// The independent lanes that wait for the others of a mask.
    pub syncing: u64,
    /// The independent lanes that wait to learn which others are with them.
    pub gathering: u64,
    /// The rounds for which those have waited.
    pub gathered_rounds: u32,
    /// The rounds in a row in which lanes polled memory and changed none.
    pub idle_rounds: u32,
    /// Lanes in lockstep that are masked off: a mask for each place, the one furthest behind last.
    pub groups: Vec<u64>,
}

/// What a round did.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// It changed something that other lanes can see.
    pub changed: bool,
    /// Its lanes looked at memory, or slept, and changed nothing.
    pub waited: bool,
}

impl Warp {
    pub fn new(threads: Range<usize>) -> Self {
        let all = u64::MAX >> (64 - threads.len());
        Self {
            threads,
            live: all,
            returned: 0,
            ready: all,
            polling: 0,
            at_barrier: 0,
            has_arrived: false,
            syncing: 0,
            gathering: 0,
            gathered_rounds: 0,
            idle_rounds: 0,
            groups: Vec::new(),
        }
    }

    /// Lets the lanes at a barrier go on.
    pub fn release(&mut self) {
        self.ready = std::mem::take(&mut self.at_barrier);
        self.has_arrived = false;
    }
}

pub fn is_barrier(op: Op) -> bool {
    (Op::Barrier as u32..=Op::CountedBarrier as u32).contains(&(op as u32))
}
