//! Each GPU that libomptarget has started, with its streams and its memory.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::c_int;

use super::descriptors::Descriptors;
use super::device::Device;
use super::dummy_descriptors::DummyDescriptors;
use super::mailboxes::Mailboxes;
use super::pieces::Copier;
use super::pool::{Pool, TINY_BYTES};
use super::queues::{self, Queues};
use super::staging::{self, Direction, Staging, Transfer};
use super::stream::Stream;
use crate::construct::{Construct, Kind};
use crate::cuda::{self, Address, Error, Result, get};
use crate::settings::settings;
use crate::system::{Mutex, PerThread};

/// In the order of their OpenMP device numbers.
static GPUS: Mutex<Vec<&'static Gpu>> = Mutex::new(Vec::new());
/// libomptarget's streams.
static STREAMS: Mutex<Vec<(&'static Stream, &'static Gpu)>> = Mutex::new(Vec::new());
/// The GPU that libomptarget last chose on this thread.
static CURRENT: PerThread<Cell<Option<&'static Gpu>>> = PerThread::new();

pub struct Gpu {
    pub(super) device: &'static Device,
    pub queues: Queues,
    copier: &'static Copier,
    pool: Mutex<Pool>,
    staging: Staging,
    descriptors: Descriptors,
    pub(super) dummy_descriptors: Mutex<DummyDescriptors>,
    mailboxes: Mailboxes,
}

pub fn count() -> usize {
    GPUS.lock().len()
}

pub fn numbered(number: usize) -> Option<&'static Gpu> {
    GPUS.lock().get(number).copied()
}

pub(super) fn find(is_wanted: impl Fn(&Device) -> bool) -> Option<&'static Gpu> {
    GPUS.lock()
        .iter()
        .copied()
        .find(|gpu| is_wanted(gpu.device))
}

pub(super) fn current() -> Option<&'static Gpu> {
    CURRENT.with(Cell::get)
}

/// The stream on which to do what libomptarget asks of `handle`.
pub(super) fn stream_for(handle: cuda::Stream) -> Option<(&'static Stream, &'static Gpu)> {
    let is_named = |(stream, _): &(&Stream, _)| stream.handle == handle;
    let (stream, gpu) = STREAMS.lock().iter().copied().find(is_named)?;
    let queue = queues::current().filter(|queue| gpu.queues.has(queue));
    Some((queue.map_or(stream, |queue| &queue.stream), gpu))
}

pub(super) fn forget_stream(handle: cuda::Stream) {
    STREAMS.lock().retain(|(stream, _)| stream.handle != handle);
}

/// Names this thread's queue to the pool.
fn queue_number() -> Option<usize> {
    queues::current().map(|queue| &raw const *queue as usize)
}

impl Gpu {
    pub(super) fn add(ordinal: c_int) -> &'static Self {
        let device = Box::leak(Box::new(Device::new(ordinal)));
        let copier = Box::leak(Box::default());
        let memory = get(|bytes| cuda::cuDeviceTotalMem_v2(bytes, ordinal));
        let memory = memory.ok().filter(|_| settings().pools).unwrap_or(0);
        let gpu = Box::leak(Box::new(Self {
            device,
            queues: Queues::new(device, copier),
            copier,
            pool: Mutex::new(Pool::new(memory)),
            staging: Staging::default(),
            descriptors: Descriptors::default(),
            dummy_descriptors: Mutex::default(),
            mailboxes: Mailboxes::default(),
        }));
        GPUS.lock().push(gpu);
        gpu
    }

    pub fn is_open(&self) -> bool {
        self.device.is_open()
    }

    pub(super) fn open(&'static self) -> Result {
        self.device.open(|stream| self.note_stream(stream))
    }

    pub(super) fn make_current(&'static self) -> Result {
        CURRENT.with(|current| current.set(Some(self)));
        self.device.make_current()
    }

    pub(super) fn note_stream(&'static self, handle: cuda::Stream) {
        let stream = Box::leak(Box::new(Stream::new(handle, self.device, self.copier)));
        STREAMS.lock().push((stream, self));
    }

    /// Calls `need_memory`, and if there is none, again after the pool has given back all that it holds.
    pub(super) fn with_room<T>(&self, mut need_memory: impl FnMut() -> Result<T>) -> Result<T> {
        match need_memory() {
            Err(Error::OUT_OF_MEMORY) => self.release_memory().and_then(|()| need_memory()),
            other => other,
        }
    }

    pub(super) fn release_memory(&self) -> Result {
        let mut pool = self.pool.lock();
        self.queues.finish()?;
        pool.reclaim()?;
        pool.release()
    }

    pub(super) fn allocate(&self, bytes: usize) -> Result<Address> {
        self.with_room(|| {
            let mut pool = self.pool.lock();
            if pool.has_retired() && !self.queues.are_busy() {
                pool.reclaim()?;
            }
            pool.allocate(bytes, queue_number(), self.queues.epoch())
        })
    }

    pub(super) fn free(&self, address: Address) -> Result {
        let Some(block) = self.pool.lock().take(address) else {
            return cuda::cuMemFree_v2(address);
        };
        self.descriptors.forget(address, block.bytes);
        let is_temporary = Construct::current().is_some_and(|it| it.kind == Kind::Region);
        if block.bytes > TINY_BYTES && !is_temporary {
            // The driver's own free would wait, and the program's CUDA code may rely on that.
            self.queues.finish()?;
            cuda::cuCtxSynchronize()?;
        }
        let mut pool = self.pool.lock();
        match (self.queues.may_use(block.epoch), queue_number()) {
            (false, None) => return pool.give_back(block),
            (false, queue) => pool.retire(block, queue),
            (true, _) => pool.retire(block, None),
        }
        if pool.has_too_many_retired() {
            self.queues.finish()?;
            pool.reclaim()?;
        }
        Ok(())
    }

    pub fn take_mailbox(&self) -> Option<usize> {
        self.mailboxes.take(self.device)
    }

    pub fn return_mailbox(&self, mailbox: usize) {
        self.mailboxes.give_back(mailbox);
    }

    /// Takes back the memory of queued regions, if they are all over.
    pub fn reclaim(&self) -> Result {
        let mut pool = self.pool.lock();
        if pool.has_retired() && !self.queues.are_busy() {
            self.device.make_current()?;
            pool.reclaim()?;
        }
        Ok(())
    }

    /// # Safety
    /// As for the driver's asynchronous copy.
    pub(super) unsafe fn copy(&self, stream: &'static Stream, transfer: Transfer) -> Result {
        let Transfer {
            host,
            device,
            bytes,
            direction,
        } = transfer;
        if direction == Direction::ToHost {
            self.finish_regions_that_held(device)?;
        } else if Construct::current().is_some_and(|it| it.has_bounds_at(host, bytes)) {
            // SAFETY: as the caller promises.
            return unsafe {
                let bounds = core::slice::from_raw_parts(host as *const u8, bytes);
                (self.descriptors).send(stream, device, bounds, || {
                    stream.write(device, host as _, bytes)
                })
            };
        } else {
            self.descriptors.forget(device, bytes);
        }
        // SAFETY: as the caller promises.
        unsafe {
            if self
                .staging
                .copy(self.device, transfer, || stream.finish())?
            {
                return Ok(());
            }
            if direction == Direction::ToDevice {
                return stream.write(device, host as _, bytes);
            }
            if stream.read(host as _, device, bytes)? {
                return Ok(());
            }
            if stream.has_reads() || !staging::is_pinned(host) {
                // The driver would spin until the kernels before a pageable copy end.
                stream.finish()?;
            }
            stream.flush()?;
            cuda::cuMemcpyDtoHAsync_v2(host as _, device, bytes, stream.handle)
        }
    }

    /// A region holds a reference to what it maps, so the copy back at the last reference cannot
    /// pass it. A queued region has given its references up early.
    fn finish_regions_that_held(&self, address: Address) -> Result {
        if !self.queues.are_busy() || Construct::current().is_some_and(|it| it.kind == Kind::Update)
        {
            return Ok(());
        }
        let block = self.pool.lock().block_at(address);
        match block.is_some_and(|block| self.queues.may_use(block.epoch)) {
            true => self.queues.finish(),
            false => Ok(()),
        }
    }
}
