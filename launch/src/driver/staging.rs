//! Large copies through pinned buffers, on several threads.
//!
//! The driver passes pageable memory through its own buffers on one thread, which is several times
//! slower than the bus.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::device::Device;
use crate::cuda::{self, Address, Event, Result, get};
use crate::settings::settings;
use crate::system::Mutex;

const CHUNK_BYTES: usize = 1 << 20;
/// A thread is worth starting for this much.
const BYTES_PER_THREAD: usize = 2 << 20;
const MOST_THREADS: usize = 8;
/// Pinning the buffers takes about as long as the driver takes to copy this much.
const BYTES_BEFORE_PINNING: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToDevice,
    ToHost,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub direction: Direction,
    pub host: usize,
    pub device: Address,
    pub bytes: usize,
}

/// What one thread copies with. It fills or empties one buffer while the bus has the other.
struct Lane {
    stream: cuda::Stream,
    buffers: [(usize, Event); 2],
}

#[derive(Default)]
pub struct Staging {
    lanes: Mutex<Vec<Lane>>,
    /// The size of the large copies so far. It orders nothing.
    seen_bytes: AtomicUsize,
    /// The pinned memory, or 0. The lock on the lanes orders it.
    pinned: AtomicUsize,
}

fn threads_for(bytes: usize) -> usize {
    let threads = MOST_THREADS.min(settings().cores.count());
    threads.min(bytes / BYTES_PER_THREAD)
}

/// Whether the driver can reach this host memory itself.
pub fn is_pinned(address: usize) -> bool {
    let mut kind = 0_u32;
    // SAFETY: this attribute is one number.
    unsafe {
        cuda::cuPointerGetAttribute((&raw mut kind).cast(), cuda::POINTER_MEMORY_TYPE, address)
    }
    .is_ok()
}

impl Staging {
    /// Makes the copy after calling `first`, and waits for it. Returns false, with neither done,
    /// where the driver would be as fast.
    ///
    /// # Safety
    /// Both of the transfer's ranges are allocated, and nothing else writes them meanwhile.
    pub unsafe fn copy(
        &self,
        device: &Device,
        transfer: Transfer,
        first: impl FnOnce() -> Result,
    ) -> Result<bool> {
        let threads = threads_for(transfer.bytes);
        if threads < 2 || is_pinned(transfer.host) {
            return Ok(false);
        }
        if self.seen_bytes.fetch_add(transfer.bytes, Relaxed) + transfer.bytes
            < BYTES_BEFORE_PINNING
        {
            return Ok(false);
        }
        first()?;
        // If another thread is using the lanes, the cores are already busy.
        let Some(mut lanes) = self.lanes.try_lock() else {
            return Ok(false);
        };
        if self.pinned.load(Relaxed) == 0 && self.make_lanes(&mut lanes).is_err() {
            self.seen_bytes.store(0, Relaxed);
        }
        if lanes.is_empty() {
            return Ok(false);
        }
        let (next_lane, next_chunk) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (lanes, outcome) = (&*lanes, Mutex::new(Ok(true)));
        settings().cores.share(threads.min(lanes.len()) - 1, &|| {
            let lane = &lanes[next_lane.fetch_add(1, Relaxed)];
            let chunks = core::iter::from_fn(|| {
                let done = next_chunk.fetch_add(CHUNK_BYTES, Relaxed);
                (done < transfer.bytes).then(|| Transfer {
                    host: transfer.host + done,
                    device: transfer.device + done,
                    bytes: CHUNK_BYTES.min(transfer.bytes - done),
                    ..transfer
                })
            });
            // SAFETY: each chunk is a part of the caller's ranges that no other thread has.
            let copy = || unsafe { lane.copy(chunks) };
            if let Err(error) = device.make_current().and_then(|()| copy()) {
                *outcome.lock() = Err(error);
            }
        });
        *outcome.lock()
    }

    fn make_lanes(&self, lanes: &mut Vec<Lane>) -> Result {
        let count = threads_for(usize::MAX);
        let pinned = get(|pinned| cuda::cuMemAllocHost_v2(pinned, count * 2 * CHUNK_BYTES))?;
        self.pinned.store(pinned, Relaxed);
        let buffer = |index| {
            let event = get(|event| cuda::cuEventCreate(event, cuda::UNTIMED_EVENT))?;
            Ok((pinned + index * CHUNK_BYTES, event))
        };
        for lane in 0..count {
            lanes.push(Lane {
                stream: get(|stream| cuda::cuStreamCreate(stream, cuda::NON_BLOCKING_STREAM))?,
                buffers: [buffer(2 * lane)?, buffer(2 * lane + 1)?],
            });
        }
        Ok(())
    }
}

impl Lane {
    /// # Safety
    /// As for [`Staging::copy`], for each chunk.
    unsafe fn copy(&self, chunks: impl Iterator<Item = Transfer>) -> Result {
        let mut in_flight: [Option<Transfer>; 2] = [None; 2];
        let complete = |(buffer, event), chunk: Option<Transfer>| {
            let Some(chunk) = chunk else { return Ok(()) };
            cuda::cuEventSynchronize(event)?;
            if chunk.direction == Direction::ToHost {
                // SAFETY: the device has filled the buffer, and the caller gives the chunk.
                unsafe {
                    (chunk.host as *mut u8).copy_from_nonoverlapping(buffer as _, chunk.bytes)
                };
            }
            Ok(())
        };
        for (index, chunk) in chunks.enumerate() {
            let (buffer, event) = self.buffers[index % 2];
            complete((buffer, event), in_flight[index % 2].replace(chunk))?;
            let (buffer, bytes) = (buffer as *mut u8, chunk.bytes);
            // SAFETY: the buffer's last copy is complete, and the caller gives the chunk.
            unsafe {
                if chunk.direction == Direction::ToDevice {
                    buffer.copy_from_nonoverlapping(chunk.host as _, bytes);
                    cuda::cuMemcpyHtoDAsync_v2(chunk.device, buffer, bytes, self.stream)?;
                } else {
                    cuda::cuMemcpyDtoHAsync_v2(buffer, chunk.device, bytes, self.stream)?;
                }
            }
            cuda::cuEventRecord(event, self.stream)?;
        }
        (0..2).try_for_each(|index| complete(self.buffers[index], in_flight[index]))
    }
}
