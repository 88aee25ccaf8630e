//! A warp or wavefront: which of its lanes run next.

mod independent;
mod lockstep;

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Instant;

use devicertl_virtual_abi::Op;

use crate::device::FIRST_NANOSECOND;
use crate::fault::Stop;
use crate::lane::{Lane, lanes_of};
use crate::memory::Region;
use crate::round::Processor;

/// How far the simulated clock moves with each round.
const ROUND_NANOSECONDS: u64 = 500;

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
    polling: u64,
    /// The lanes that wait at a barrier.
    pub at_barrier: u64,
    /// Whether the warp counts as having reached a barrier.
    pub has_arrived: bool,
    /// The independent lanes that wait for the others of a mask.
    syncing: u64,
    /// The independent lanes that wait to learn which others are with them.
    pub gathering: u64,
    /// The rounds for which those have waited.
    gathered_rounds: u32,
    /// The rounds in a row in which lanes polled memory and changed none.
    idle_rounds: u32,
    /// Lanes in lockstep that are masked off: a mask for each place, the one furthest behind last.
    groups: Vec<u64>,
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

    /// Runs ready lanes for a round, and settles what they then ask for.
    pub fn step(
        &mut self,
        processor: &mut Processor,
        team: u64,
        all: &mut [Lane],
    ) -> Result<Progress, Stop> {
        let first_thread = self.threads.start;
        let lanes = &mut all[self.threads.clone()];
        let lockstep = processor.launch.model.is_lockstep();
        let running = if lockstep {
            self.ready
        } else {
            self.pick_independent(processor)
        };

        let polling = running & self.polling;
        let polls = polling != 0;
        lanes_of(polling).for_each(|lane| prepare(processor, &mut lanes[lane]));
        processor.clock += ROUND_NANOSECONDS;
        let are_alike = processor.run(team, first_thread, lanes, running)?;
        if processor.is_watching {
            lanes_of(running).for_each(|lane| lanes[lane].watch());
        }

        let (changed, live) = (processor.take_change(), self.live);
        self.idle_rounds = if changed {
            0
        } else {
            self.idle_rounds.saturating_add(polls.into())
        };
        (self.ready, self.polling) = (self.ready & !running, self.polling & !running);
        let settled = match lockstep {
            true => self.settle_lockstep(processor.launch, lanes, running),
            false => self.settle_independent(processor.launch, lanes, running, are_alike),
        };
        settled.map_err(|stop| stop.problem.at(first_thread + stop.thread))?;
        let changed = changed || self.live != live;
        Ok(Progress {
            changed,
            waited: polls && !changed,
        })
    }

    /// Lets the lanes at a barrier go on.
    pub fn release(&mut self) {
        self.ready = std::mem::take(&mut self.at_barrier);
        self.has_arrived = false;
    }
}

/// Gets a polling lane ready to go on.
#[inline]
fn prepare(processor: &mut Processor, lane: &mut Lane) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let device = processor.launch.device;
    match lane.op {
        Op::Poll if processor.is_watching => {
            let address = lane.arguments[0] as usize;
            let is_the_devices = device.memory.region(Region::Device).contains(address)
                || processor.shared.contains(address)
                || processor.launch.image.span.contains(address)
                || lane.stack.contains(address);
            processor.awaits_host |= !is_the_devices;
        }
        Op::Clock => {
            // A loop that watches the clock is waiting for the world outside.
            processor.awaits_host = true;
            lane.result = match device.settings.seed {
                Some(_) => processor.clock,
                None => FIRST_NANOSECOND + START.elapsed().as_nanos() as u64,
            };
        }
        _ => {}
    }
}

fn is_barrier(op: Op) -> bool {
    (Op::Barrier as u32..=Op::CountedBarrier as u32).contains(&(op as u32))
}
