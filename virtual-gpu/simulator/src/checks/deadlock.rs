//! Notices when a host thread's teams can never end.

use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::fault::{FaultKind, Problem};
use crate::reports::describe;
use crate::scheduler::team::Team;
use crate::scheduler::worker::Worker;

/// The turns of teams without a change to memory after which a deadlock is first looked for.
const SUSPICIOUS_TURNS: u64 = 1024;

/// The sweeps that a look may take.
const LOOK_SWEEPS: u64 = 128;

/// The sweeps after which teams that only seem to wait get company.
const UNPROVEN_SWEEPS: u64 = 1024;

/// How long stuck teams wait for a kernel or a copy that another host thread is about to start.
const GRACE: Duration = Duration::from_secs(1);

/// How long teams may wait, in a way that cannot be proved endless, before the user is told.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// A stretch of sweeps in which no memory has changed.
pub struct Suspicion {
    since: Instant,
    next_look: u64,
}

impl Worker<'_> {
    /// Called after each sweep. Looks for a deadlock ever more rarely, as long as nothing changes.
    pub fn check_progress(&mut self, suspicion: &mut Option<Suspicion>) -> Result<(), Error> {
        if self.quiet_sweeps * (self.teams.len() as u64) < SUSPICIOUS_TURNS {
            *suspicion = None;
            return Ok(());
        }
        let current = suspicion.get_or_insert_with(|| Suspicion {
            since: Instant::now(),
            next_look: 0,
        });
        if self.quiet_sweeps >= current.next_look {
            current.next_look = 4 * self.quiet_sweeps;
            self.look_for_deadlock()?;
            suspicion.take_if(|_| self.quiet_sweeps == 0);
        } else if self.all_wait
            && self.quiet_sweeps.is_multiple_of(16)
            && current.since.elapsed() > LONG_WAIT
        {
            self.processor
                .launch
                .long_wait
                .call_once(|| self.tell_of_long_wait());
        }
        Ok(())
    }

    fn tell_of_long_wait(&self) {
        let (team, seconds) = (&self.teams[0], LONG_WAIT.as_secs());
        let text =
            format!("threads have polled unchanged memory for {seconds} s, and go on doing so");
        let stop = Problem::new(FaultKind::Deadlock, text).at(team.first_ready().unwrap_or(0));
        eprintln!(
            "virtual GPU: possible {}",
            describe::fault(self.processor.launch, team, stop)
        );
    }

    fn look_for_deadlock(&mut self) -> Result<(), Error> {
        let sweeps = LOOK_SWEEPS.max(self.quiet_sweeps / 8);
        if !self.go_in_circles(sweeps)? {
            if self.all_wait && self.quiet_sweeps > UNPROVEN_SWEEPS {
                self.admit_more()?;
            }
            return Ok(());
        }
        if self.processor.launch.device.working.load(SeqCst) == 1 && self.admit_more()? {
            return Ok(());
        }
        // The report is made now, so that it does not depend on how long the wait turns out.
        let error = self.deadlock();
        let working = &self.processor.launch.device.working;
        working.fetch_sub(1, SeqCst);
        let is_hopeless = self.stay_stuck(sweeps);
        working.fetch_add(1, SeqCst);
        if is_hopeless? { Err(error) } else { Ok(()) }
    }

    /// The teams may be waiting for others, which a GPU would have started by now.
    fn admit_more(&mut self) -> Result<bool, Error> {
        self.admit(4 * self.teams.len())
    }

    /// Whether, in this many sweeps, no memory changes and every running lane repeats itself.
    fn go_in_circles(&mut self, sweeps: u64) -> Result<bool, Error> {
        self.teams.iter_mut().for_each(Team::forget_states);
        (self.processor.is_watching, self.processor.awaits_host) = (true, false);
        let mut is_stuck = false;
        for _ in 0..sweeps {
            self.sweep()?;
            is_stuck = self.quiet_sweeps > 0 && self.teams.iter().all(Team::goes_in_circles);
            if is_stuck || self.quiet_sweeps == 0 {
                break;
            }
        }
        self.processor.is_watching = false;
        if !is_stuck {
            self.teams.iter_mut().for_each(Team::forget_states);
        }
        Ok(is_stuck && !self.processor.awaits_host)
    }

    /// Whether the teams stay stuck while nothing else runs on the device.
    fn stay_stuck(&mut self, sweeps: u64) -> Result<bool, Error> {
        let launch = self.processor.launch;
        let (start, mut pause) = (Instant::now(), Duration::from_micros(50));
        let mut alone_since = start;
        while launch.error.get().is_none() {
            std::thread::sleep(pause);
            pause = (2 * pause).min(GRACE / 50);
            let is_alone = launch.device.working.load(SeqCst) == 0;
            if !is_alone {
                alone_since = Instant::now();
            }
            let is_over = alone_since.elapsed() > GRACE;
            // More teams would only add to the fight for a lock that another core holds.
            let may_admit = is_alone || start.elapsed() > GRACE;
            if !self.go_in_circles(sweeps)? || (may_admit && self.admit_more()?) {
                break;
            }
            if is_over {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn deadlock(&mut self) -> Error {
        self.put_in_place(0);
        let team = &mut self.teams[0];
        let text = "threads wait in a loop for a change that no running thread will make";
        let stop = match team.run_to_a_poll(&mut self.processor) {
            Ok(thread) => Problem::new(FaultKind::Deadlock, text).at(thread),
            Err(stop) => stop,
        };
        describe::fault(self.processor.launch, team, stop)
    }
}
