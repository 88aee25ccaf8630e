//! A team in flight.

use devicertl_virtual_abi::Op;

use crate::checks::recurrence::Recurrence;
use crate::checks::session::Session;
use crate::fault::{FaultKind, Problem, Stop};
use crate::scheduler::barrier::Barriers;
use crate::scheduler::switch;
use crate::scheduler::warp::{Progress, Warp};
use crate::state::lane::{Lane, Stacks, lanes_of, lanes_where, lowest};
use crate::state::memory::GARBAGE;
use crate::state::processor::Processor;

/// A random length for a turn: the rounds that a warp runs before the next warp, or the turns that
/// each warp has before the next team. Short turns find races, and long ones keep a team in the
/// host's cache.
fn turn_length(processor: &mut Processor) -> usize {
    1 << processor.random.u8(0..5)
}

pub struct Team {
    pub number: u64,
    pub lanes: Vec<Lane>,
    pub warps: Vec<Warp>,
    barriers: Barriers,
    /// Its shared memory, while another team's is in place.
    pub shared: Vec<u8>,
    pub stacks: Stacks,
}

impl Team {
    pub fn new(processor: &Processor, number: u64, stacks: Stacks) -> Self {
        let launch = processor.launch;
        let lane = |thread| {
            let (stack, entry) = (stacks.stack(thread), launch.entry);
            // SAFETY: this team owns the stacks, and has no lanes yet.
            Lane::new(stack, unsafe {
                switch::prepare(stack, entry, launch.arguments(), processor.registers)
            })
        };
        let width = launch.model.width() as usize;
        let warp = |first| Warp::new(first..launch.threads.min(first + width));
        Self {
            number,
            lanes: (0..launch.threads).map(lane).collect(),
            warps: (0..launch.threads).step_by(width).map(warp).collect(),
            barriers: Barriers::default(),
            shared: vec![GARBAGE; launch.shared_bytes()],
            stacks,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.warps.iter().all(|warp| warp.live == 0)
    }

    /// Runs its warps in turn, for a while or until all of them wait.
    pub fn run(&mut self, processor: &mut Processor) -> Result<Progress, Stop> {
        let count = self.warps.len();
        let turns = turn_length(processor) * processor.random.usize(1..=2 * count);
        let mut total = Progress {
            changed: false,
            waited: true,
        };
        let mut idle_warps = 0;
        for index in (0..count)
            .cycle()
            .skip(processor.random.usize(..count))
            .take(turns)
        {
            idle_warps += 1;
            if self.warps[index].ready != 0 {
                let rounds = turn_length(processor);
                let progress = self.run_warp(processor, index, rounds)?;
                total.changed |= progress.changed;
                if progress.changed || !progress.waited {
                    idle_warps = 0;
                }
                total.waited = progress.waited && !total.changed;
            }
            if idle_warps == count {
                break;
            }
        }
        if self.warps.iter().all(|warp| warp.ready == 0) {
            self.blocked().map_or(Ok(()), Err)?;
        }
        Ok(total)
    }

    fn run_warp(
        &mut self,
        processor: &mut Processor,
        index: usize,
        rounds: usize,
    ) -> Result<Progress, Stop> {
        processor
            .session
            .iter_mut()
            .for_each(|it| it.begin_turn(self.number));
        let progress = self.run_rounds(processor, index, rounds);
        processor
            .session
            .iter_mut()
            .for_each(|it| it.end_turn(self.has_ended()));
        progress
    }

    /// Opens the barriers that the warp `index` completes, and tells the checker who passes them.
    fn update_barriers(&mut self, processor: &mut Processor, index: usize) -> Result<(), Stop> {
        let arrived = |warps: &[Warp]| {
            lanes_where(u64::MAX >> (64 - warps.len()), |it| {
                warps[it].at_barrier != 0
            })
        };
        let Some(clocks) = processor.session.as_mut().and_then(Session::clocks) else {
            return self
                .barriers
                .update(processor.launch, &mut self.warps, &mut self.lanes, index);
        };
        let before = arrived(&self.warps);
        self.barriers
            .update(processor.launch, &mut self.warps, &mut self.lanes, index)?;
        let released = before & !arrived(&self.warps);
        let live = self.warps.iter().filter(|warp| warp.live != 0);
        match released.count_ones() as usize {
            0 => {}
            count if count == live.count() => clocks.barrier(),
            _ => clocks.meet(
                &Vec::from_iter(lanes_of(released).flat_map(|it| self.warps[it].threads.clone())),
                None,
            ),
        }
        Ok(())
    }

    fn run_rounds(
        &mut self,
        processor: &mut Processor,
        index: usize,
        rounds: usize,
    ) -> Result<Progress, Stop> {
        let mut total = Progress::default();
        for _ in 0..rounds {
            let warp = &mut self.warps[index];
            let progress = match warp.calls_the_host(processor, &self.lanes) {
                true => warp.finish_host_call(processor, self.number, &mut self.lanes)?,
                false => warp.step(processor, self.number, &mut self.lanes)?,
            };
            total = Progress {
                changed: total.changed || progress.changed,
                ..progress
            };
            if self.warps[index].ready == 0 {
                self.update_barriers(processor, index)?;
                break;
            }
            if progress.waited {
                break;
            }
        }
        Ok(total)
    }

    /// The first thread that can run.
    pub fn first_ready(&self) -> Option<usize> {
        self.first_of(|warp| warp.ready)
    }

    fn first_of(&self, mask: fn(&Warp) -> u64) -> Option<usize> {
        let warp = self.warps.iter().find(|warp| mask(warp) != 0)?;
        Some(warp.threads.start + lowest(mask(warp)))
    }

    /// Brings a spinning thread to the line where it looks at memory, and returns that thread.
    pub fn run_to_a_poll(&mut self, processor: &mut Processor) -> Result<usize, Stop> {
        const MAX_TURNS: usize = 64;
        let mut thread = 0;
        for _ in 0..MAX_TURNS {
            thread = self.first_ready().unwrap_or(thread);
            let index = thread / processor.launch.model.width() as usize;
            if self.warps[index].ready == 0
                || matches!(self.lanes[thread].op, Op::Poll | Op::Preempt)
            {
                break;
            }
            self.run_warp(processor, index, 1)?;
        }
        Ok(thread)
    }

    /// What is wrong with a team in which no lane can run, unless it has ended.
    fn blocked(&self) -> Option<Stop> {
        if let Some(thread) = self.first_of(|warp| {
            if warp.has_arrived {
                0
            } else {
                warp.live & !warp.at_barrier
            }
        }) {
            let text = "a lane waits for others of its mask, which are waiting elsewhere";
            return Some(Problem::new(FaultKind::Deadlock, text).at(thread));
        }
        let text = "threads wait at a barrier that the others never reach";
        Some(
            Problem::new(FaultKind::DivergentBarrier, text)
                .at(self.first_of(|warp| warp.at_barrier)?),
        )
    }

    pub fn forget_states(&mut self) {
        self.lanes
            .iter_mut()
            .for_each(|lane| lane.recurrence = Recurrence::default());
    }

    /// Whether each lane that has run since `forget_states`, or is about to, has repeated itself.
    pub fn goes_in_circles(&self) -> bool {
        self.warps.iter().all(|warp| {
            lanes_of(warp.live).all(|lane| {
                let recurrence = &self.lanes[warp.threads.start + lane].recurrence;
                let is_blocked = (warp.ready | warp.gathering) >> lane & 1 == 0;
                recurrence.has_recurred || (is_blocked && recurrence.rounds == 0)
            })
        })
    }
}
