//! A host thread that runs teams in turn.

use std::sync::atomic::Ordering::Relaxed;

use devicertl_virtual_abi::{Registers, Span};

use crate::checks::session::Session;
use crate::error::Error;
use crate::reports::describe;
use crate::scheduler::round;
use crate::scheduler::team::Team;
use crate::state::lane::Stacks;
use crate::state::launch::Launch;
use crate::state::memory::lock;
use crate::state::processor::Processor;

/// The teams that a host thread keeps in flight while none waits for a later one.
const USUAL_TEAMS: usize = 8;

/// The threads whose stacks are kept for later teams.
const SPARE_THREADS: usize = 16 << 10;

pub struct Worker<'a> {
    pub processor: Processor<'a>,
    pub teams: Vec<Team>,
    pub usual_teams: usize,
    max_teams: usize,
    /// The team whose shared memory is in place.
    current: Option<usize>,
    /// The sweeps since the last change to memory.
    pub quiet_sweeps: u64,
    /// Whether every team spent the last sweep polling.
    pub all_wait: bool,
}

impl<'a> Worker<'a> {
    /// One of `workers` that share the launch.
    pub fn new(launch: &'a Launch<'a>, workers: usize) -> Self {
        let [registers, shared] = launch.image.thread_locals();
        let registers = registers as *mut Registers;
        let shared = Span {
            start: shared,
            length: launch.shared_bytes(),
        };
        // SAFETY: these are this thread's registers, and it runs one kernel at a time.
        unsafe {
            registers.write(Registers {
                stack_states: Span::default(),
                path_end: std::ptr::null_mut(),
                fuel: 0,
                changed: 0,
                is_watched: 0,
                simulator: round::simulator,
                stack: Span::default(),
                device: launch.device.memory.span(),
                granules: launch.device.memory.granules(),
                memory: [
                    launch.device.memory.shared_with_host(),
                    shared,
                    launch.image.span,
                ],
                reserved: [0; 3],
            });
        }
        let seed = fastrand::Rng::with_seed(launch.device.settings.seed.unwrap_or(0)).u64(..);
        let max_teams = launch.capacity().div_ceil(workers);
        Self {
            processor: Processor {
                launch,
                registers,
                shared,
                random: fastrand::Rng::with_seed(seed ^ launch.number),
                clock: launch.device.clock.load(Relaxed),
                is_watching: false,
                awaits_host: false,
                has_printed: false,
                session: Session::new(launch, shared),
            },
            teams: Vec::new(),
            usual_teams: USUAL_TEAMS
                .min(max_teams)
                .min((launch.teams as usize).div_ceil(workers)),
            max_teams,
            current: None,
            quiet_sweeps: 0,
            all_wait: false,
        }
    }

    /// Starts teams until `wanted` are in flight, and tells whether it started any.
    pub fn admit(&mut self, wanted: usize) -> Result<bool, Error> {
        let (launch, before) = (self.processor.launch, self.teams.len());
        while self.teams.len() < wanted.min(self.max_teams) {
            let Some(number) = launch.take_team() else {
                break;
            };
            let bytes = launch.device.stack_bytes.load(Relaxed);
            let mut spare = lock(&launch.device.spare_stacks);
            let fits =
                |stacks: &Stacks| stacks.count >= launch.threads && stacks.stack_bytes == bytes;
            let stacks = match spare.iter().rposition(fits) {
                Some(index) => spare.remove(index),
                None => Stacks::new(launch.threads, bytes)?,
            };
            drop(spare);
            lock(&launch.stacks).push(stacks.span());
            self.teams.push(Team::new(&self.processor, number, stacks));
            self.quiet_sweeps = 0;
        }
        Ok(self.teams.len() > before)
    }

    fn retire(&mut self, team: Team) {
        let launch = self.processor.launch;
        lock(&launch.stacks).retain(|&span| span != team.stacks.span());
        let mut spare = lock(&launch.device.spare_stacks);
        spare.push(team.stacks);
        while spare.iter().map(|stacks| stacks.count).sum::<usize>() > SPARE_THREADS {
            spare.remove(0);
        }
    }

    /// Gives each team a turn. That is a sweep.
    pub fn sweep(&mut self) -> Result<(), Error> {
        (self.quiet_sweeps, self.all_wait) = (self.quiet_sweeps + 1, true);
        let (count, first) = (
            self.teams.len(),
            self.processor.random.usize(..self.teams.len()),
        );
        for index in (first..count).chain(0..first) {
            self.put_in_place(index);
            let team = &mut self.teams[index];
            let progress = team.run(&mut self.processor);
            let progress =
                progress.map_err(|stop| describe::fault(self.processor.launch, team, stop))?;
            self.all_wait &= progress.waited;
            if progress.changed {
                self.quiet_sweeps = 0;
            }
        }
        while let Some(index) = self.teams.iter().position(Team::has_ended) {
            self.put_aside();
            let team = self.teams.remove(index);
            self.retire(team);
        }
        if self.all_wait && self.quiet_sweeps >= 8 && self.quiet_sweeps.is_power_of_two() {
            // What they wait for may have to come from another thread on this core.
            std::thread::yield_now();
        }
        Ok(())
    }

    fn shared(&self) -> *mut [u8] {
        let Span { start, length } = self.processor.shared;
        std::ptr::slice_from_raw_parts_mut(start as *mut u8, length)
    }

    pub fn put_in_place(&mut self, index: usize) {
        if self.current != Some(index) {
            self.put_aside();
            // SAFETY: the block is this thread's, and no lane is running.
            unsafe { &mut *self.shared() }.copy_from_slice(&self.teams[index].shared);
            self.current = Some(index);
        }
    }

    fn put_aside(&mut self) {
        if let Some(index) = self.current.take() {
            // SAFETY: the block is this thread's, and no lane is running.
            let block = unsafe { &*self.shared() };
            self.teams[index].shared.copy_from_slice(block);
        }
    }
}
