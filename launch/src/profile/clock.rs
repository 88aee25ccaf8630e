//! Kernels' times on one GPU, from events around them that are read later, so that nothing waits.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::cuda::{self, Event, Result, get};
use crate::system::now;

/// The driver gives times as `f32` milliseconds, which are exact enough only this far.
const LONGEST_NANOSECONDS: i64 = 1_000_000_000;

pub struct Clock {
    /// An event that has passed, and its time on the host's clock, in nanoseconds.
    origin: (Event, i64),
    /// The events around each launch that has not been reported, with the launch's number.
    pending: VecDeque<(u64, [Event; 2])>,
    spare: Vec<Event>,
}

fn nanoseconds(from: Event, to: Event) -> Result<i64> {
    get(|time| cuda::cuEventElapsedTime(time, from, to)).map(|time| (f64::from(time) * 1e6) as i64)
}

impl Clock {
    /// A clock for the current context. The virtual GPU has none.
    pub fn new(stream: cuda::Stream) -> Result<Self> {
        let origin = get(|event| cuda::cuEventCreate(event, cuda::TIMED_EVENT))?;
        cuda::cuEventRecord(origin, stream)?;
        cuda::cuEventSynchronize(origin)?;
        let time = now().as_nanos() as i64;
        nanoseconds(origin, origin)?;
        Ok(Self {
            origin: (origin, time),
            pending: VecDeque::new(),
            spare: Vec::new(),
        })
    }

    /// Two events of the current context, for [`Self::add`].
    pub fn events(&mut self) -> Result<[Event; 2]> {
        let create = || get(|event| cuda::cuEventCreate(event, cuda::TIMED_EVENT));
        let mut event = || self.spare.pop().map_or_else(create, Ok);
        Ok([event()?, event()?])
    }

    pub fn add(&mut self, launch: u64, events: [Event; 2]) {
        self.pending.push_back((launch, events));
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// The number, start and length of the oldest launch that has not been reported, if it has ended.
    pub fn next_ended(&mut self) -> Option<(u64, i64, i64)> {
        let &(launch, [start, end]) = self.pending.front()?;
        let (length, since) = (
            nanoseconds(start, end).ok()?,
            nanoseconds(self.origin.0, start).ok()?,
        );
        let time = self.origin.1 + since;
        self.pending.pop_front();
        self.spare.push(end);
        self.spare.push(match since > LONGEST_NANOSECONDS {
            true => core::mem::replace(&mut self.origin, (start, time)).0,
            false => start,
        });
        Some((launch, time, length))
    }
}
