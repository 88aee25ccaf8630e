//! Runs a warp for one round, or to the end of a call to the host.

use std::sync::LazyLock;
use std::time::Instant;

use devicertl_virtual_abi::Op;

use crate::checks::session::Session;
use crate::fault::Stop;
use crate::scheduler::warp::{Progress, Warp};
use crate::state::device::FIRST_NANOSECOND;
use crate::state::lane::{Lane, lanes_of, lanes_where, lowest};
use crate::state::memory::Region;
use crate::state::processor::Processor;

/// The rounds without a look at the channel after which a call counts as over.
const QUIET_ROUNDS: u32 = 64;

/// How far the simulated clock moves with each round.
const ROUND_NANOSECONDS: u64 = 500;

impl Warp {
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
        let waiting = !self.ready;
        let settled = match lockstep {
            true => self.settle_lockstep(processor.launch, lanes, running),
            false => self.settle_independent(processor.launch, lanes, running, are_alike),
        };
        settled.map_err(|stop| stop.problem.at(first_thread + stop.thread))?;
        if let Some(clocks) = processor.session.as_mut().and_then(Session::clocks) {
            let mut met = lanes_where(self.ready & waiting, |lane| lanes[lane].op == Op::SyncWarp);
            while met != 0 {
                let group = if lockstep {
                    met
                } else {
                    met & lanes[lowest(met)].arguments[0]
                };
                let threads = Vec::from_iter(lanes_of(group).map(|lane| first_thread + lane));
                clocks.meet(&threads, lockstep.then_some(first_thread));
                met &= !group;
            }
        }
        let changed = changed || self.live != live;
        Ok(Progress {
            changed,
            waited: polls && !changed,
        })
    }

    /// Whether its next round looks at a mailbox. Some of its lanes must be ready.
    pub fn calls_the_host(&self, processor: &Processor, lanes: &[Lane]) -> bool {
        let lane = &lanes[self.threads.start + lowest(self.ready)];
        lane.op == Op::Poll
            && processor
                .launch
                .mailboxes
                .span
                .contains(lane.arguments[0] as usize)
    }

    /// Runs the warp alone until its call to the host is over.
    pub fn finish_host_call(
        &mut self,
        processor: &mut Processor,
        team: u64,
        lanes: &mut [Lane],
    ) -> Result<Progress, Stop> {
        let start = (processor.random.clone(), processor.clock);
        let mut quiet_rounds = 0;
        while quiet_rounds < QUIET_ROUNDS && self.ready != 0 {
            quiet_rounds += 1;
            if self.calls_the_host(processor, lanes) {
                (processor.random, processor.clock) = start.clone();
                quiet_rounds = 0;
                // The first look must succeed: a loop that went round may be left by a longer path.
                processor.launch.mailboxes.await_answer();
            }
            self.step(processor, team, lanes)?;
        }
        Ok(Progress {
            changed: true,
            waited: false,
        })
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
