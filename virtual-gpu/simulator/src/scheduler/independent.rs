//! NVIDIA's warps, whose lanes each have their own program counter.

use devicertl_virtual_abi::Op;

use crate::fault::{FaultKind, Problem, Stop};
use crate::scheduler::warp::{Warp, is_barrier};
use crate::services::exchange;
use crate::state::lane::{Lane, lanes_of, lanes_where, lowest};
use crate::state::launch::Launch;
use crate::state::processor::Processor;

/// The rounds that lanes at `activemask` wait for others that are still at work.
const PATIENCE: u32 = 4096;

/// The same, for others that seem to be waiting themselves.
const IDLE_PATIENCE: u32 = 16;

impl Warp {
    /// Mostly all ready lanes, but now and then only some, so that they drift apart.
    pub(super) fn pick_independent(&self, processor: &mut Processor) -> u64 {
        let dice = processor.random.u64(..);
        match self.ready & dice {
            some if some != 0 && dice >> 60 == 0 => some,
            _ => self.ready,
        }
    }

    pub(super) fn settle_independent(
        &mut self,
        launch: &Launch,
        lanes: &mut [Lane],
        mut ran: u64,
        are_alike: bool,
    ) -> Result<(), Stop> {
        let before = (self.syncing, self.live);
        while ran != 0 {
            let op = lanes[lowest(ran)].op;
            let group = if are_alike {
                ran
            } else {
                lanes_where(ran, |lane| lanes[lane].op == op)
            };
            ran &= !group;
            match op {
                Op::Turn | Op::Preempt => self.ready |= group,
                Op::Poll | Op::Sleep | Op::Clock => {
                    (self.ready, self.polling) = (self.ready | group, self.polling | group)
                }
                Op::Return => {
                    (self.live, self.returned) = (self.live & !group, self.returned | group)
                }
                Op::Exit => self.live &= !group,
                Op::ActiveMask => self.gathering |= group,
                op if is_barrier(op) => self.at_barrier |= group,
                _ => self.syncing |= group,
            }
        }
        if (self.syncing, self.live) != before {
            self.complete_masks(launch, lanes)?;
        }
        if self.gathering != 0 {
            self.gather(launch, lanes)?;
        }
        Ok(())
    }

    /// Carries out each operation that all live lanes of its mask have asked for.
    fn complete_masks(&mut self, launch: &Launch, lanes: &mut [Lane]) -> Result<(), Stop> {
        let mut unseen = self.syncing;
        while unseen != 0 {
            let request = |lane: usize| (lanes[lane].op, lanes[lane].arguments[0] & self.live);
            let lane = lowest(unseen);
            let wanted @ (_, mask) = request(lane);
            if mask >> lane & 1 == 0 {
                let given = lanes[lane].arguments[0];
                let text = format!("lane {lane} is not in the mask {given:#x} that it gives");
                return Err(Problem::new(FaultKind::InactiveLane, text).at(lane));
            }
            let present = match mask & !self.syncing {
                0 => lanes_where(mask & unseen, |lane| request(lane) == wanted),
                _ => 1 << lane,
            };
            unseen &= !present;
            if present == mask {
                exchange::perform(launch, lanes, mask)?;
                (self.syncing, self.ready) = (self.syncing & !mask, self.ready | mask);
            }
        }
        Ok(())
    }

    /// Answers `activemask` for the lanes furthest behind, once no other lane is likely to join them.
    fn gather(&mut self, launch: &Launch, lanes: &mut [Lane]) -> Result<(), Stop> {
        self.gathered_rounds += 1;
        let patience = if self.idle_rounds >= IDLE_PATIENCE {
            IDLE_PATIENCE
        } else {
            PATIENCE
        };
        if self.ready != 0 && self.gathered_rounds < patience {
            return Ok(());
        }
        let first = &lanes[lowest(self.gathering)];
        let mut group = lanes_where(self.gathering, |lane| lanes[lane].is_at_the_place_of(first));
        // While others run, every group must get its turn, or the one behind could starve the rest.
        let is_overdue = self.ready != 0;
        if group != self.gathering && !is_overdue {
            let last = lanes_of(self.gathering)
                .map(|lane| lanes[lane].path())
                .min();
            group = lanes_where(self.gathering, |lane| Some(lanes[lane].path()) == last);
        }
        exchange::perform(launch, lanes, group)?;
        (self.gathering, self.ready) = (self.gathering & !group, self.ready | group);
        match self.gathering {
            0 => self.gathered_rounds = 0,
            _ if self.gathered_rounds >= patience => return self.gather(launch, lanes),
            _ => {}
        }
        Ok(())
    }
}
