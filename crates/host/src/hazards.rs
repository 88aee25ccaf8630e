//! Keeps queued work from racing with other work on the same memory.
//!
//! A borrow ends when a call returns, and the work goes on. So each allocation remembers the jobs
//! that use it, and whatever comes next waits for those that it conflicts with. Nothing here relies
//! on a destructor of the caller's.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::queue::Queue;
use crate::{Result, lock};

/// Past this many jobs, those of one queue are remembered as one.
const MOST_JOBS: usize = 64;

/// The jobs that may still use an allocation.
#[derive(Default)]
pub struct Hazards(Mutex<Vec<Job>>);

struct Job {
    queue: Arc<Queue>,
    number: u64,
    bytes: Range<usize>,
    writes: bool,
}

/// One use of part of an allocation.
pub struct Access {
    pub hazards: Arc<Hazards>,
    pub bytes: Range<usize>,
    pub writes: bool,
}

impl Access {
    /// The jobs that must come first, each with its queue.
    fn conflicts(&self, except: Option<&Arc<Queue>>) -> Vec<(Arc<Queue>, u64)> {
        let conflicts = |job: &&Job| {
            (job.writes || self.writes)
                && job.bytes.start < self.bytes.end
                && self.bytes.start < job.bytes.end
                && except.is_none_or(|own| !Arc::ptr_eq(own, &job.queue))
        };
        let jobs = lock(&self.hazards.0);
        jobs.iter()
            .filter(conflicts)
            .map(|job| (job.queue.clone(), job.number))
            .collect()
    }

    /// Waits until the host can make this access. It fails if one of those jobs did.
    pub fn prepare_for_host(&self) -> Result<()> {
        for (queue, job) in self.conflicts(None) {
            match queue.has_finished(job) {
                true => queue.note_finished(job),
                false => queue.finish(),
            }
            queue.outcome()?;
        }
        Ok(())
    }

    /// Has `queue` wait until it can make this access.
    fn prepare_for(&self, queue: &Arc<Queue>) -> Result<()> {
        let mut followed = Vec::<Arc<Queue>>::new();
        for (other, job) in self.conflicts(Some(queue)) {
            if !other.has_finished(job) && !followed.iter().any(|it| Arc::ptr_eq(it, &other)) {
                let (marker, _) = other.record()?;
                queue.submit(|commands| commands.follow(&*marker))?;
                followed.push(other);
            }
        }
        Ok(())
    }

    fn note(&self, queue: &Arc<Queue>, number: u64) {
        let (mut jobs, mut bytes, mut writes) =
            (lock(&self.hazards.0), self.bytes.clone(), self.writes);
        let is_own = |job: &Job| Arc::ptr_eq(&job.queue, queue);
        // What waits for the new job thereby waits for those that it followed.
        jobs.retain(|job| {
            let is_covered = bytes.start <= job.bytes.start && job.bytes.end <= bytes.end;
            !(is_covered && (writes || is_own(job) && !job.writes))
        });
        if jobs.len() >= MOST_JOBS {
            jobs.retain(|job| !job.queue.has_finished(job.number));
            for job in jobs.extract_if(.., |job| is_own(job)) {
                bytes = bytes.start.min(job.bytes.start)..bytes.end.max(job.bytes.end);
                writes |= job.writes;
            }
        }
        jobs.push(Job {
            queue: queue.clone(),
            number,
            bytes,
            writes,
        });
    }
}

/// Calls `submit`, which puts one job with these `accesses` on `queue`, and gives its number.
pub fn in_order(
    queue: &Arc<Queue>,
    accesses: &[Access],
    submit: impl FnOnce() -> Result<u64>,
) -> Result<()> {
    accesses
        .iter()
        .try_for_each(|access| access.prepare_for(queue))?;
    let job = submit()?;
    accesses.iter().for_each(|access| access.note(queue, job));
    Ok(())
}

impl Hazards {
    /// Waits for every job. Their failures stay with their queues.
    pub fn finish(&self) {
        let jobs = std::mem::take(&mut *lock(&self.0));
        for job in jobs
            .iter()
            .filter(|job| !job.queue.has_finished(job.number))
        {
            job.queue.finish();
        }
    }
}
