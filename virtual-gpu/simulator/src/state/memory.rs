//! The device's memory: one range of the host's address space, apart from all else.

use std::collections::HashMap;
use std::io;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use devicertl_virtual_abi::Span;
use range_alloc::RangeAllocator;

use crate::error::Error;

/// Fills memory that nothing has written. As a number it is large, and as a pointer invalid.
pub const GARBAGE: u8 = 0xdb;

/// More of an allocation is not filled, so that it takes no real memory until it is used.
const FILLED_BYTES: usize = 1 << 20;

/// Larger allocations go back to the system when they are freed.
const KEPT_BYTES: usize = 16 << 20;

const ALIGNMENT: usize = 256;
pub const PAGE_BYTES: usize = 4096;

/// Device pointers are the same in every run, if this address is free.
const PREFERRED_START: usize = 0x2000_0000_0000;

/// Locks a mutex whose data no panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Address space whose pages take memory only once they are touched.
pub struct Mapping(pub Span);

impl Mapping {
    pub fn new(preferred_start: usize, length: usize) -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: without MAP_FIXED this replaces nothing.
        match unsafe { libc::mmap(preferred_start as _, length, access, flags, -1, 0) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(Self(Span {
                start: start as usize,
                length,
            })),
        }
    }

    /// Keeps the system from backing sparsely used pages with huge ones.
    pub fn sparse(self) -> Self {
        // SAFETY: the advice changes no contents.
        unsafe { libc::madvise(self.0.start as _, self.0.length, libc::MADV_NOHUGEPAGE) };
        self
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this value owns the range.
        unsafe { libc::munmap(self.0.start as _, self.0.length) };
    }
}

/// A half of the memory.
#[derive(Clone, Copy)]
pub enum Region {
    Device,
    Pinned,
}

struct Heap {
    free: RangeAllocator<usize>,
    ends: HashMap<usize, usize>,
}

pub struct Memory {
    mapping: Mapping,
    heaps: [Mutex<Heap>; 2],
    /// Where the loaded images lie.
    pub images: Mutex<Vec<Span>>,
    pub shares_host: AtomicBool,
}

impl Memory {
    pub fn new() -> io::Result<Self> {
        // SAFETY: it only reads a setting.
        let half = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as usize * PAGE_BYTES;
        let mapping = Mapping::new(PREFERRED_START, 2 * half)?;
        let heaps = [mapping.0.start, mapping.0.start + half].map(|start| {
            Mutex::new(Heap {
                free: RangeAllocator::new(start..start + half),
                ends: HashMap::new(),
            })
        });
        Ok(Self {
            mapping,
            heaps,
            images: Mutex::default(),
            shares_host: false.into(),
        })
    }

    /// All that a kernel may use, beyond its own variables.
    pub fn usable(&self) -> Span {
        match self.shares_host.load(Relaxed) {
            true => Span {
                start: PAGE_BYTES,
                length: isize::MAX as usize,
            },
            false => self.mapping.0,
        }
    }

    pub fn region(&self, region: Region) -> Span {
        let length = self.mapping.0.length / 2;
        Span {
            start: self.mapping.0.start + region as usize * length,
            length,
        }
    }

    pub fn is_in_an_image(&self, address: usize) -> bool {
        lock(&self.images)
            .iter()
            .any(|image| image.contains(address))
    }

    pub fn allocate(&self, region: Region, bytes: usize) -> Result<NonNull<u8>, Error> {
        let mut heap = lock(&self.heaps[region as usize]);
        let length = bytes.max(1).checked_next_multiple_of(ALIGNMENT);
        let range = length.and_then(|length| heap.free.allocate_range(length).ok());
        let range = range.ok_or(Error::OutOfMemory(bytes))?;
        heap.ends.insert(range.start, range.end);
        let start = NonNull::new(range.start as *mut u8).ok_or(Error::OutOfMemory(bytes))?;
        // SAFETY: the range is in the mapping, and nobody else has it.
        unsafe { start.write_bytes(GARBAGE, range.len().min(FILLED_BYTES)) };
        Ok(start)
    }

    pub fn free(&self, start: usize) -> Result<(), Error> {
        let mut heap = lock(&self.heaps[usize::from(self.region(Region::Pinned).contains(start))]);
        let end = heap.ends.remove(&start).ok_or(Error::NotAllocated(start))?;
        if end - start > KEPT_BYTES {
            let first = start.next_multiple_of(PAGE_BYTES);
            let length = (end - first) / PAGE_BYTES * PAGE_BYTES;
            // SAFETY: these pages lie wholly in the freed range.
            unsafe { libc::madvise(first as _, length, libc::MADV_DONTNEED) };
        }
        heap.free.free_range(start..end);
        Ok(())
    }
}
