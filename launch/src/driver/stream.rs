//! A stream that gathers its small copies, and that records an event only if one will be needed.
//!
//! libomptarget relies on a copy only after it has waited for the stream, or for an event on it.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU64};

use super::device::Device;
use super::pieces::{Copier, Piece};
use super::wait::{self, Signal};
use crate::cuda::{self, Address, Event, Result, get};
use crate::system::Mutex;

/// Larger copies are the driver's own.
const LARGEST_PIECE_BYTES: usize = 1024;
/// This bounds the search for overlaps.
const MOST_WRITES: usize = 64;
const MOST_ENVIRONMENTS: usize = 32;
/// The pinned memory through which a stream's copies to the host go.
const INBOX_BYTES: usize = 128 << 10;

/// Whether one stream may come to wait for another's copies. It orders nothing.
static ARE_CONCURRENT: AtomicBool = AtomicBool::new(false);

/// From now on, an event follows the copies ahead of each kernel, so that another stream can wait
/// for those copies alone.
pub fn expect_concurrency() {
    ARE_CONCURRENT.store(true, Relaxed);
}

/// A point in a stream's work. Later points are larger.
pub type Mark = u64;

/// A copy to the device that has not been queued. The range is in [`State::written`].
struct Write(Address, Range<usize>);

/// A copy to the host that has not arrived.
struct Read {
    to: usize,
    from: Address,
    bytes: usize,
    /// Its place in the inbox.
    pinned: usize,
    /// The first mark after it.
    mark: Mark,
}

#[derive(Default)]
struct State {
    writes: Vec<Write>,
    written: Vec<u8>,
    reads: Vec<Read>,
    /// The number of reads, at the end of the list, that have not been queued.
    unqueued_reads: usize,
    inbox: Option<usize>,
    last_mark: Mark,
    /// The last mark that another stream may wait for.
    last_shared_mark: Mark,
    /// An event, and the last mark before it.
    event: Option<(Event, Mark)>,
    /// The launch environments that this stream keeps on the device, each with its contents.
    environments: Vec<(Address, Vec<u8>)>,
}

impl State {
    /// Takes the place of the environment that is about to be written at `address`. The pool gives
    /// each launch the same reduction buffer, so the contents repeat.
    fn reuse_environment(
        &mut self,
        address: Address,
        release: devicertl_abi::Release,
    ) -> Option<Address> {
        let Write(to, range) = self.writes.last_mut().filter(|write| write.0 == address)?;
        (range.len() == release.launch_environment_bytes()).then_some(())?;
        let contents = &self.written[range.clone()][..release.launch_environment_data_bytes()];
        if let Some(&(kept, _)) = self.environments.iter().find(|it| it.1 == contents) {
            self.written.truncate(range.start);
            self.writes.pop();
            return Some(kept);
        }
        (self.environments.len() < MOST_ENVIRONMENTS).then_some(())?;
        *to = get(|kept| cuda::cuMemAlloc_v2(kept, range.len())).ok()?;
        self.environments.push((*to, contents.into()));
        Some(*to)
    }
}

pub struct Stream {
    pub handle: cuda::Stream,
    pub device: &'static Device,
    copier: &'static Copier,
    state: Mutex<State>,
    /// The work up to this mark is complete. It publishes the data that the work brought to the host.
    finished: AtomicU64,
    signal: Signal,
}

impl Stream {
    pub fn new(handle: cuda::Stream, device: &'static Device, copier: &'static Copier) -> Self {
        Self {
            handle,
            device,
            copier,
            state: Mutex::default(),
            finished: AtomicU64::new(0),
            signal: Signal::default(),
        }
    }

    /// Copies to the device.
    ///
    /// # Safety
    /// As for the driver's asynchronous copy.
    pub unsafe fn write(&self, to: Address, from: *const u8, bytes: usize) -> Result {
        let mut state = self.state.lock();
        if !state.reads.is_empty() {
            // One of them may bring the source.
            drop(state);
            self.finish()?;
            state = self.state.lock();
        }
        if !(1..=LARGEST_PIECE_BYTES).contains(&bytes) {
            self.queue_copies(&mut state)?;
            drop(state);
            // SAFETY: as the caller promises.
            return unsafe { cuda::cuMemcpyHtoDAsync_v2(to, from, bytes, self.handle) };
        }
        // SAFETY: as the caller promises.
        let source = unsafe { core::slice::from_raw_parts(from, bytes) };
        let overlaps = |Write(at, range): &&Write| to < at + range.len() && *at < to + bytes;
        match state.writes.iter().find(overlaps) {
            // A pointer is being attached in a structure that was just copied.
            Some(Write(at, range)) if *at <= to && to + bytes <= at + range.len() => {
                let start = range.start + (to - at);
                state.written[start..][..bytes].copy_from_slice(source);
                return Ok(());
            }
            None if state.writes.len() < MOST_WRITES => {}
            _ => self.queue_copies(&mut state)?,
        }
        let start = state.written.len();
        state.written.extend_from_slice(source);
        state.writes.push(Write(to, start..start + bytes));
        Ok(())
    }

    /// Copies to the host by the time that [`Self::finish`] returns. Does nothing, and returns
    /// false, for a copy that is too large.
    ///
    /// # Safety
    /// As for the driver's asynchronous copy.
    pub unsafe fn read(&self, to: *mut u8, from: Address, bytes: usize) -> Result<bool> {
        if bytes > INBOX_BYTES - size_of::<u64>() {
            return Ok(false);
        }
        let mut state = self.state.lock();
        if state.inbox.is_none() {
            state.inbox = get(|inbox| cuda::cuMemAllocHost_v2(inbox, INBOX_BYTES)).ok();
        }
        let Some(inbox) = state.inbox else {
            return Ok(false);
        };
        let pinned = loop {
            let used = state
                .reads
                .last()
                .map_or(inbox, |last| last.pinned + last.bytes);
            let pinned = used.next_multiple_of(size_of::<u64>()) + from % size_of::<u64>();
            if pinned + bytes <= inbox + INBOX_BYTES {
                break pinned;
            }
            drop(state);
            self.finish()?;
            state = self.state.lock();
        };
        if bytes > LARGEST_PIECE_BYTES {
            self.queue_copies(&mut state)?;
            // SAFETY: that part of the inbox is this read's until it has been delivered.
            unsafe { cuda::cuMemcpyDtoHAsync_v2(pinned as _, from, bytes, self.handle)? };
        } else {
            state.unqueued_reads += 1;
        }
        let (to, mark) = (to as usize, state.last_mark + 1);
        state.reads.push(Read {
            to,
            from,
            bytes,
            pinned,
            mark,
        });
        Ok(true)
    }

    fn queue_copies(&self, state: &mut State) -> Result {
        if !state.writes.is_empty() {
            let pieces = state.writes.iter().map(|Write(to, range)| Piece::ToDevice {
                to: *to,
                bytes: &state.written[range.clone()],
            });
            // SAFETY: these pieces have no place on the host.
            unsafe { self.copier.copy(self.device, self.handle, pieces)? };
            state.writes.clear();
            state.written.clear();
        }
        if state.unqueued_reads != 0 {
            let first = state.reads.len() - core::mem::take(&mut state.unqueued_reads);
            let pieces = state.reads[first..].iter().map(|read| Piece::ToHost {
                to: read.pinned,
                from: read.from,
                bytes: read.bytes,
            });
            // SAFETY: the inbox is never freed.
            unsafe { self.copier.copy(self.device, self.handle, pieces)? };
        }
        Ok(())
    }

    /// Queues the copies that have been gathered, and returns a mark that follows them.
    pub fn flush(&self) -> Result<Mark> {
        let mut state = self.state.lock();
        self.queue_copies(&mut state)?;
        state.last_mark += 1;
        Ok(state.last_mark)
    }

    /// For a kernel that restores its launch `environment`, changes that to one that an earlier
    /// kernel has left on the device.
    pub fn reuse_environment(&self, environment: &mut Address, release: devicertl_abi::Release) {
        let kept = self.state.lock().reuse_environment(*environment, release);
        *environment = kept.unwrap_or(*environment);
    }

    /// Makes the stream ready for a kernel.
    pub fn prepare_launch(&self) -> Result {
        let mut state = self.state.lock();
        self.queue_copies(&mut state)?;
        let mark = state.last_shared_mark;
        if ARE_CONCURRENT.load(Relaxed) && !self.has_finished(mark) {
            self.event_after(&mut state, mark)?;
        }
        Ok(())
    }

    /// A mark for [`Self::follow`], which costs nothing until another stream does follow it.
    pub fn shared_mark(&self) -> Mark {
        let mut state = self.state.lock();
        state.last_mark += 1;
        state.last_shared_mark = state.last_mark;
        state.last_mark
    }

    fn event_after(&self, state: &mut State, mark: Mark) -> Result<Event> {
        let event = match state.event {
            Some((event, covered)) if covered >= mark => return Ok(event),
            Some((event, _)) => event,
            None => {
                self.device.make_current()?;
                get(|event| cuda::cuEventCreate(event, cuda::UNTIMED_EVENT))?
            }
        };
        self.queue_copies(state)?;
        cuda::cuEventRecord(event, self.handle)?;
        state.event = Some((event, state.last_mark));
        Ok(event)
    }

    /// Has this stream's later work wait for `other`'s work up to `mark`.
    pub fn follow(&self, other: &Self, mark: Mark) -> Result {
        if core::ptr::eq(self, other) || other.has_finished(mark) {
            return Ok(());
        }
        expect_concurrency();
        let mut state = other.state.lock();
        if state.reads.first().is_some_and(|read| read.mark <= mark) {
            // Only the host can complete a read.
            drop(state);
            return other.finish();
        }
        cuda::cuStreamWaitEvent(self.handle, other.event_after(&mut state, mark)?, 0)
    }

    pub fn has_finished(&self, mark: Mark) -> bool {
        self.finished.load(Acquire) >= mark
    }

    pub fn has_reads(&self) -> bool {
        !self.state.lock().reads.is_empty()
    }

    /// Waits for all the work so far.
    pub fn finish(&self) -> Result {
        let mark = self.flush()?;
        wait::for_stream(self.handle, &self.signal, || {
            let event = self.device.record_event(self.handle)?;
            cuda::cuEventSynchronize(event)?;
            self.device.recycle_event(event);
            Ok(())
        })?;
        self.deliver(mark);
        Ok(())
    }

    /// Whether all the work so far is complete.
    pub fn poll(&self) -> Result<bool> {
        let mark = self.flush()?;
        let is_ready = wait::is_ready(cuda::cuStreamQuery(self.handle))?;
        if is_ready {
            wait::print_output(self.handle)?;
            self.deliver(mark);
        }
        Ok(is_ready)
    }

    /// Completes the reads up to `mark`, which the device has passed.
    fn deliver(&self, mark: Mark) {
        let mut state = self.state.lock();
        let arrived = state.reads.partition_point(|read| read.mark <= mark);
        for read in state.reads.drain(..arrived) {
            // SAFETY: the caller of `read` gave `to`, and the device has written the inbox.
            unsafe { (read.to as *mut u8).copy_from(read.pinned as _, read.bytes) };
        }
        self.finished.fetch_max(mark, Release);
    }
}
