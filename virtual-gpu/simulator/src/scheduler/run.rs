//! Shares a launch out among host threads, and runs it to its end.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::error::Error;
use crate::scheduler::signals;
use crate::scheduler::worker::Worker;
use crate::services::print;
use crate::state::launch::Launch;

/// Runs all teams. The first error is left in [`Launch::error`].
pub fn launch(launch: &Launch) {
    let workers = match launch.device.settings.seed {
        Some(_) => 1,
        None if launch.image.checked.is_some() => 1,
        None => launch
            .device
            .cores
            .min(launch.capacity())
            .min(launch.teams as usize),
    };
    let work = || Worker::new(launch, workers).run();
    std::thread::scope(|scope| {
        for _ in 1..workers {
            // If the system has no thread to spare, the others take its teams.
            _ = std::thread::Builder::new()
                .name("virtual GPU".into())
                .spawn_scoped(scope, work);
        }
        work();
    });
}

impl Worker<'_> {
    /// Runs teams until none is left or the launch has failed.
    fn run(mut self) {
        let launch = self.processor.launch;
        launch.device.working.fetch_add(1, SeqCst);
        signals::RUNNING.set(self.processor.registers);
        if let Err(error) = self.run_teams() {
            _ = launch.error.set(error);
        }
        signals::RUNNING.set(std::ptr::null_mut());
        launch.device.working.fetch_sub(1, SeqCst);
        launch.device.clock.fetch_max(self.processor.clock, Relaxed);
        if self.processor.has_printed {
            print::flush();
        }
    }

    fn run_teams(&mut self) -> Result<(), Error> {
        let mut suspicion = None;
        loop {
            self.admit(self.usual_teams)?;
            if self.teams.is_empty() || self.processor.launch.error.get().is_some() {
                return Ok(());
            }
            self.sweep()?;
            self.check_progress(&mut suspicion)?;
        }
    }
}
