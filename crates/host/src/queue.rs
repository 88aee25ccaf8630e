//! A device's queue of work, and what has become of that work.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};

use crate::backend::{Commands, Marker};
use crate::{Device, Error, Result, lock};

/// Something that queued work needs, and that may have news once the work is over.
pub trait Reporter: Send + Sync {
    /// Prints what kernels have printed, and gives each panic to the queues that it may be from.
    fn report(&self);
}

/// Its jobs are numbered from 1.
pub struct Queue {
    pub device: Device,
    state: Mutex<State>,
    /// The last job that is known to be over. It publishes what the job wrote to the host's memory.
    finished: AtomicU64,
    /// What went wrong, until a caller has been told.
    failure: Mutex<Option<Error>>,
}

struct State {
    commands: Box<dyn Commands>,
    last_job: u64,
    /// The programs whose kernels have been queued since the last [`Queue::finish`].
    programs: Vec<Arc<dyn Reporter>>,
    /// The name for those kernels in an error.
    kernel: Option<&'static str>,
}

/// The name of a kernel that failed, given `known` from earlier ones that may have.
pub fn blame(known: Option<&'static str>, kernel: &'static str) -> &'static str {
    if known.is_none_or(|it| it == kernel) {
        kernel
    } else {
        "one of several"
    }
}

impl Queue {
    pub fn new(device: Device) -> Result<Arc<Self>> {
        let commands = device.backend()?.queue()?;
        Ok(Arc::new(Self {
            device,
            state: Mutex::new(State {
                commands,
                last_job: 0,
                programs: Vec::new(),
                kernel: None,
            }),
            finished: AtomicU64::new(0),
            failure: Mutex::default(),
        }))
    }

    /// Has `work` queue one job, and gives its number.
    pub fn submit(&self, work: impl FnOnce(&mut dyn Commands) -> Result<()>) -> Result<u64> {
        self.device.backend()?;
        let mut state = lock(&self.state);
        work(&mut *state.commands)?;
        state.last_job += 1;
        Ok(state.last_job)
    }

    /// The same for a kernel, whose `program` then lives until the kernel is over.
    pub fn submit_kernel<R: Reporter + 'static>(
        &self,
        program: &Arc<R>,
        kernel: &'static str,
        work: impl FnOnce(&mut dyn Commands) -> Result<()>,
    ) -> Result<u64> {
        self.device.backend()?;
        let mut state = lock(&self.state);
        work(&mut *state.commands)?;
        if !state
            .programs
            .iter()
            .any(|it| std::ptr::addr_eq(Arc::as_ptr(it), Arc::as_ptr(program)))
        {
            state.programs.push(program.clone());
        }
        state.kernel = Some(blame(state.kernel, kernel));
        state.last_job += 1;
        Ok(state.last_job)
    }

    /// A marker after all jobs so far, and the number of the last.
    pub fn record(&self) -> Result<(Box<dyn Marker>, u64)> {
        self.device.backend()?;
        let mut state = lock(&self.state);
        Ok((state.commands.record()?, state.last_job))
    }

    pub fn has_finished(&self, job: u64) -> bool {
        self.finished.load(Acquire) >= job
    }

    /// Notes that `job` is over, and passes on its programs' news.
    pub fn note_finished(&self, job: u64) {
        self.finished.fetch_max(job, Release);
        let programs = lock(&self.state).programs.clone();
        programs.iter().for_each(|it| it.report());
    }

    /// Waits for all jobs so far, and leaves their programs' news unread.
    pub fn run_dry(&self) {
        self.run_dry_with(&mut lock(&self.state));
    }

    fn run_dry_with(&self, state: &mut State) {
        if self.has_finished(state.last_job) {
            return;
        }
        if let Some(stop) = state.commands.wait() {
            let (kernel, reason) = (state.kernel.unwrap_or("none"), stop.reason);
            let fault = Error::Fault { kernel, reason };
            if stop.spoils_device {
                self.device.spoil(&fault);
            }
            self.fail(fault);
        }
        self.finished.fetch_max(state.last_job, Release);
    }

    /// Waits for all jobs so far. A failure is kept for [`Self::outcome`].
    pub fn finish(&self) {
        let mut state = lock(&self.state);
        self.run_dry_with(&mut state);
        // A thread that finds no programs must find their panics, so the list is cut afterwards.
        let (programs, last_job) = (state.programs.clone(), state.last_job);
        drop(state);
        programs.iter().for_each(|it| it.report());
        let mut state = lock(&self.state);
        if state.last_job == last_job {
            (state.programs, state.kernel) = (Vec::new(), None);
        }
    }

    /// Keeps the first failure. A panic explains the fault with which it stopped its kernel.
    pub fn fail(&self, error: Error) {
        let mut failure = lock(&self.failure);
        if matches!(
            (&*failure, &error),
            (None, _) | (Some(Error::Fault { .. }), Error::Panic { .. })
        ) {
            *failure = Some(error);
        }
    }

    /// The failure that no caller has been told of yet.
    pub fn outcome(&self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    pub fn wait(&self) -> Result<()> {
        self.finish();
        self.outcome()
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Err(error) = self.outcome() {
            eprintln!("devicertl: nothing waited for a stream on which {error}");
        }
    }
}
