//! The handle through which a host uses a device.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard};

use devicertl_virtual_abi::{GRANULE_BYTES, Model, Span};

use crate::checks::address;
use crate::checks::advice::{self, Use};
use crate::checks::object::Kind;
use crate::checks::objects::Objects;
use crate::error::Error;
use crate::fault::{Fault, Problem};
use crate::host;
use crate::image::Image;
use crate::reports::finding::Finding;
use crate::reports::site::Site;
use crate::scheduler::signals;
use crate::state::device::{Settings, State};
use crate::state::image::Loaded;
use crate::state::memory::{Region, lock};

/// Which way a copy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the host's memory to the device's.
    ToDevice,
    /// From the device's memory to the host's.
    ToHost,
    /// From the device's memory to itself.
    WithinDevice,
    /// From the memory of another device, which this one knows nothing of.
    FromAnotherDevice,
}

/// A virtual GPU. Its clones are the same device.
#[derive(Clone)]
pub struct Device(Arc<State>);

impl Device {
    /// A new device. It has as much memory as the host, and takes it only when it is used.
    pub fn new(model: Model, settings: Settings) -> Result<Self, Error> {
        signals::install();
        Ok(Self(Arc::new(State::new(model, settings)?)))
    }

    /// Its kind.
    pub fn model(&self) -> Model {
        self.0.model
    }

    /// The size of its memory.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory.region(Region::Device).length
    }

    /// Device memory, aligned to 256 bytes, with arbitrary contents. The host can address it.
    pub fn allocate(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        match self.objects() {
            Some(mut objects) => objects.allocate(
                &self.0.memory,
                bytes,
                GRANULE_BYTES,
                Kind::Buffer,
                host::place(),
            ),
            None => self.0.memory.allocate(Region::Device, bytes),
        }
    }

    /// Pinned memory, which the host may change while a kernel waits for that.
    pub fn allocate_host(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        self.0.memory.allocate(Region::Pinned, bytes)
    }

    /// Frees either kind of memory.
    pub fn free(&self, start: NonNull<u8>) -> Result<(), Error> {
        let (memory, start) = (&self.0.memory, start.addr().get());
        match self
            .objects()
            .and_then(|mut it| it.free(memory, start, host::place()))
        {
            Some(()) => Ok(()),
            None => memory.free(start).map(drop),
        }
    }

    /// Copies memory. Each side that `direction` says is the device's must lie within one allocation.
    ///
    /// # Safety
    /// A side that is the host's is valid for `bytes`, and no kernel is using either side.
    pub unsafe fn copy(
        &self,
        direction: Direction,
        to: *mut u8,
        from: *const u8,
        bytes: usize,
    ) -> Result<(), Error> {
        if direction != Direction::ToHost {
            self.check_range(to.addr(), bytes)?;
        }
        if matches!(direction, Direction::ToHost | Direction::WithinDevice) {
            self.check_range(from.addr(), bytes)?;
        }
        // SAFETY: the device's sides are allocated, and the caller vouches for the host's.
        unsafe { to.copy_from(from, bytes) };
        let (to, from) = (to.addr(), from.addr());
        self.objects().and_then(|mut objects| match direction {
            Direction::ToDevice => objects.copied_to_device(to, from, bytes),
            // SAFETY: the copy has been made.
            Direction::ToHost => unsafe { objects.copied_to_host(to, from, bytes) },
            Direction::FromAnotherDevice => objects.copied_on_device(to, None, bytes),
            Direction::WithinDevice => objects.copied_on_device(to, Some(from), bytes),
        });
        Ok(())
    }

    /// Sets `count` elements of device memory, which must lie within one allocation.
    ///
    /// # Safety
    /// `start` is aligned, and no kernel is using the elements.
    pub unsafe fn fill<T: Copy>(&self, start: *mut T, value: T, count: usize) -> Result<(), Error> {
        self.check_range(start.addr(), count.saturating_mul(size_of::<T>()))?;
        // SAFETY: the elements are allocated, and the caller has them to itself.
        (0..count).for_each(|index| unsafe { start.add(index).write(value) });
        self.objects()
            .and_then(|mut it| it.copied_on_device(start.addr(), None, count * size_of::<T>()));
        Ok(())
    }

    /// Whether `address` is in its memory, allocated or not.
    pub fn holds(&self, address: usize) -> bool {
        self.0.memory.span().contains(address)
    }

    /// Fails unless a copy may use this range of its memory.
    pub fn check_range(&self, start: usize, bytes: usize) -> Result<(), Error> {
        let (objects, site) = (self.objects(), host::place().unwrap_or_default());
        let text = || format!("a copy of {bytes} bytes");
        let problem = match objects.as_ref().and_then(|it| it.get(start)) {
            Some(object) if bytes != 0 && object.offset_of(start, bytes).is_none() => {
                // The first byte that is outside says more than the first of all.
                let outside = if object.span.contains(start) {
                    object.span.start + object.span.length
                } else {
                    start
                };
                Some(advice::outside(
                    object,
                    Use {
                        site: &site,
                        text: text(),
                    },
                    outside,
                ))
            }
            _ => address::check_range(&self.0.memory, start, bytes).err(),
        };
        let Some(Problem {
            kind,
            text: message,
            finding,
        }) = problem
        else {
            return Ok(());
        };
        Err(Error::Fault(Box::new(match finding {
            Some(finding) => Fault::found(kind, &finding),
            None if objects.is_some() => Fault::found(
                kind,
                &Finding::new(kind.code(), "", message).label(&*site, text()),
            ),
            None => Fault::new(kind, &message),
        })))
    }

    fn objects(&self) -> Option<MutexGuard<'_, Objects>> {
        self.0.objects.get().map(lock)
    }

    /// Whether code that was built with `--check` has been loaded.
    pub fn is_checked(&self) -> bool {
        self.0.objects.get().is_some()
    }

    /// How often the checker has found a mistake, repeats included.
    pub fn findings(&self) -> u64 {
        self.objects().map_or(0, |it| it.findings)
    }

    /// Tells the checker that the device's `address` is the copy of `bytes` at the host's `host`.
    ///
    /// # Safety
    /// The host's bytes can be read.
    pub unsafe fn note_mapping(&self, address: usize, host: usize, bytes: usize, site: Site) {
        let host = Span {
            start: host,
            length: bytes,
        };
        // SAFETY: as the caller promises.
        self.objects()
            .and_then(|mut it| unsafe { it.link(address, host, Arc::new(site)) });
    }

    /// The same for a global variable, whose two copies started with the same value.
    ///
    /// # Safety
    /// The host's bytes can be read.
    pub unsafe fn note_global(&self, address: usize, host: usize, bytes: usize, site: Site) {
        // SAFETY: as the caller promises.
        unsafe { self.note_mapping(address, host, bytes, site) };
        self.objects()
            .and_then(|mut it| it.copied_to_device(address, host, bytes));
    }

    /// Tells the checker that a directive has ended, so that the host may read its memory again.
    pub fn note_end_of_directive(&self) {
        self.objects()
            .iter_mut()
            .for_each(|it| it.tell_host_of_all());
    }

    /// Tells the checker that host code which is not checked gets `address`, as MPI does.
    pub fn note_exposure(&self, address: usize) {
        if self.holds(address) {
            self.objects()
                .iter_mut()
                .for_each(|it| it.give_up_on(|object| object.span.contains(address)));
        }
    }

    /// The most that kernels can get from CUDA's `malloc`.
    pub fn heap_bytes(&self) -> usize {
        self.0.heap_bytes.load(Relaxed)
    }

    /// Sets that.
    pub fn set_heap_bytes(&self, bytes: usize) {
        self.0.heap_bytes.store(bytes, Relaxed);
    }

    /// Lets kernels use all of the host's memory, as with unified shared memory.
    pub fn share_host_memory(&self) {
        self.0.memory.shares_host.store(true, Relaxed);
    }

    /// The size of each thread's stack.
    pub fn stack_bytes(&self) -> usize {
        self.0.stack_bytes.load(Relaxed)
    }

    /// Makes each thread's stack at least this large, from the next launch on.
    pub fn raise_stack_bytes(&self, bytes: usize) {
        self.0.stack_bytes.fetch_max(bytes, Relaxed);
    }

    /// Loads an image that `devicertl-retarget` made for this kind of device.
    pub fn load(&self, image: &[u8]) -> Result<Image, Error> {
        Ok(Image(Arc::new(Loaded::new(&self.0, image)?)))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Device({})", self.model())
    }
}
