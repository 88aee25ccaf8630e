//! AMD's wavefronts, whose lanes share one program counter.
//!
//! The lanes that are furthest behind run, and all others are masked off until those catch up.

use devicertl_virtual_abi::Op;

use crate::fault::Stop;
use crate::scheduler::warp::{Warp, is_barrier};
use crate::services::exchange;
use crate::state::lane::{Lane, lanes_where, lowest};
use crate::state::launch::Launch;

impl Warp {
    pub(super) fn settle_lockstep(
        &mut self,
        launch: &Launch,
        lanes: &mut [Lane],
        mut ran: u64,
    ) -> Result<(), Stop> {
        while ran != 0 {
            let first = &lanes[lowest(ran)];
            let group = match first.op {
                Op::Return => lanes_where(ran, |lane| lanes[lane].op == Op::Return),
                op => lanes_where(ran, |lane| {
                    lanes[lane].op == op && lanes[lane].is_at_the_place_of(first)
                }),
            };
            ran &= !group;
            if first.op == Op::Return {
                (self.live, self.returned) = (self.live & !group, self.returned | group);
                continue;
            }
            match self
                .groups
                .binary_search_by(|&other| first.path().cmp(lanes[lowest(other)].path()))
            {
                Ok(same) => self.groups[same] |= group,
                Err(place) => self.groups.insert(place, group),
            }
        }

        let Some(active) = self.groups.pop() else {
            return Ok(());
        };
        match lanes[lowest(active)].op {
            Op::Turn | Op::Preempt => self.ready = active,
            Op::Poll | Op::Sleep | Op::Clock => (self.ready, self.polling) = (active, active),
            Op::Exit => (self.live, self.groups) = (0, Vec::new()),
            op if is_barrier(op) => self.at_barrier = active,
            _ => {
                exchange::perform(launch, lanes, active)?;
                self.ready = active;
            }
        }
        Ok(())
    }
}
