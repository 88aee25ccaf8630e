//! Streams that hold `nowait` regions which libomptarget believes to be over.
//!
//! While a thread queues a region, all that libomptarget does goes to a queue, and its wait
//! returns at once. The region's [`Ticket`] says when the region is really over.

use core::cell::Cell;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU64, AtomicUsize};

use spin::Once;

use super::device::Device;
use super::pieces::Copier;
use super::stream::{Mark, Stream};
use super::wait;
use crate::cuda::{self, Event, Result, get};
use crate::system::PerThread;

/// As many as a GPU has connections to the host, by default.
const QUEUES: usize = 8;

static CURRENT: PerThread<Cell<Option<&'static Queue>>> = PerThread::new();

/// The queue that this thread is putting a region on.
pub fn current() -> Option<&'static Queue> {
    CURRENT.with(Cell::get)
}

/// Has the rest of this thread's construct run as if it had no `nowait`.
pub fn stop_queueing() -> Result {
    CURRENT.with(Cell::take).map_or(Ok(()), Queue::finish)
}

pub struct Queue {
    pub(super) stream: Stream,
    /// The regions that are being put on it.
    open_regions: AtomicUsize,
    /// The end of the last region.
    end: AtomicU64,
}

impl Queue {
    /// A region's end is stored before it stops being open, so a reader sees one or the other.
    fn is_busy(&self) -> bool {
        self.open_regions.load(SeqCst) != 0 || !self.stream.has_finished(self.end.load(SeqCst))
    }

    /// Waits for its regions.
    pub fn finish(&self) -> Result {
        match self.is_busy() {
            true => self.stream.finish(),
            false => Ok(()),
        }
    }
}

/// A device's queues.
pub struct Queues {
    device: &'static Device,
    copier: &'static Copier,
    queues: [Once<Queue>; QUEUES],
    turn: AtomicUsize,
    /// Counts the starts and the ends of queueing a region.
    epoch: AtomicU64,
}

impl Queues {
    pub(super) fn new(device: &'static Device, copier: &'static Copier) -> Self {
        Self {
            device,
            copier,
            queues: [const { Once::new() }; QUEUES],
            turn: AtomicUsize::new(0),
            epoch: AtomicU64::new(0),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Queue> {
        self.queues.iter().map_while(Once::get)
    }

    pub fn has(&self, queue: &Queue) -> bool {
        core::ptr::eq(queue.stream.device, self.device)
    }

    /// A queue for a region that follows no other: an idle one, or else each in turn.
    pub fn choose(&self) -> Result<&Queue> {
        let is_idle = |queue: &&Once<Queue>| queue.get().is_none_or(|queue| !queue.is_busy());
        let idle = self.queues.iter().find(is_idle);
        let chosen = idle.unwrap_or_else(|| &self.queues[self.turn.fetch_add(1, Relaxed) % QUEUES]);
        chosen.try_call_once(|| {
            self.device.make_current()?;
            let handle = get(|stream| cuda::cuStreamCreate(stream, cuda::NON_BLOCKING_STREAM))?;
            Ok(Queue {
                stream: Stream::new(handle, self.device, self.copier),
                open_regions: AtomicUsize::new(0),
                end: AtomicU64::new(0),
            })
        })
    }

    /// Has `call` put the ticket's region on the ticket's queue.
    pub fn queue(&self, ticket: &Ticket, call: impl FnOnce()) -> Result {
        let queue = ticket.queue;
        queue.open_regions.fetch_add(1, SeqCst);
        self.epoch.fetch_add(1, SeqCst);
        CURRENT.with(|current| {
            current.set(Some(queue));
            call();
            current.set(None);
        });
        let end = queue.stream.flush()?;
        ticket.end.store(end, Relaxed);
        queue.end.fetch_max(end, SeqCst);
        self.epoch.fetch_add(1, SeqCst);
        queue.open_regions.fetch_sub(1, SeqCst);
        Ok(())
    }

    /// A time to pass to [`Self::may_use`].
    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(SeqCst)
    }

    /// Whether a queued region, other than this thread's, may use memory that was allocated at `epoch`.
    pub(super) fn may_use(&self, epoch: u64) -> bool {
        let open: usize = self.all().map(|it| it.open_regions.load(SeqCst)).sum();
        let has_others = open > usize::from(current().is_some()) || self.epoch() != epoch;
        has_others && self.are_busy()
    }

    pub(super) fn are_busy(&self) -> bool {
        self.all().any(Queue::is_busy)
    }

    /// Waits for every region that has been queued.
    pub fn finish(&self) -> Result {
        self.all().try_for_each(Queue::finish)
    }
}

/// A queued region.
pub struct Ticket {
    pub queue: &'static Queue,
    /// Only the thread that queues the region writes it, before another can see the ticket.
    end: AtomicU64,
    event: Once<Event>,
}

impl Ticket {
    pub fn new(queue: &'static Queue) -> Self {
        Self {
            queue,
            end: AtomicU64::new(Mark::MAX),
            event: Once::new(),
        }
    }

    /// Whether the host has seen the region end.
    pub fn is_finished(&self) -> bool {
        self.queue.stream.has_finished(self.end.load(Relaxed))
    }

    /// An event after the region. Whatever is queued before the first call comes before the event.
    pub fn event(&self) -> Result<Event> {
        let stream = &self.queue.stream;
        let record = || stream.device.record_event(stream.handle);
        self.event.try_call_once(record).copied()
    }

    /// Has this region, which is about to be queued, wait on the device for an earlier one.
    pub fn follow(&self, earlier: &Self) -> Result {
        if core::ptr::eq(self.queue, earlier.queue) || earlier.is_finished() {
            return Ok(());
        }
        cuda::cuStreamWaitEvent(self.queue.stream.handle, earlier.event()?, 0)
    }

    /// Whether the region is over, and its output printed.
    pub fn poll(&self) -> Result<bool> {
        Ok(self.is_finished() || self.queue.stream.poll()?)
    }

    pub fn wait(&self) -> Result {
        match self.event.get() {
            _ if self.is_finished() => Ok(()),
            Some(&event) => wait::for_event(event),
            None => self.queue.stream.finish(),
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some(&event) = self.event.get() {
            self.queue.stream.device.recycle_event(event);
        }
    }
}
