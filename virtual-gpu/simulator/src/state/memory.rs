//! The device's memory: one range of the host's address space, apart from all else.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use devicertl_virtual_abi::{GRANULE_BYTES, Span};
use range_alloc::RangeAllocator;

use crate::error::Error;
use crate::fault::{FaultKind, Problem};

/// Fills memory that nothing has written. As a number it is large, and as a pointer invalid.
pub const GARBAGE: u8 = 0xdb;

/// More of an allocation is not filled, so that it takes no real memory until it is used.
const FILLED_BYTES: usize = 1 << 20;

/// Larger allocations go back to the system when they are freed.
const KEPT_BYTES: usize = 16 << 20;

/// Freed blocks are kept from reuse, so that a late access is noticed: up to this many, and up to
/// this much real memory.
const QUARANTINED_BLOCKS: usize = 4096;
const QUARANTINED_BYTES: usize = KEPT_BYTES;

pub const PAGE_BYTES: usize = 4096;

/// Device pointers are the same in every run, if this address is free.
const PREFERRED_START: usize = 0x2000_0000_0000;

/// The memory of each device in this process.
static ALL: Mutex<Vec<Span>> = Mutex::new(Vec::new());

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
    /// The bytes that were asked for, by the start of each allocation.
    allocated: BTreeMap<usize, usize>,
    /// Freed blocks, the oldest first.
    quarantine: VecDeque<Range<usize>>,
    quarantined_bytes: usize,
}

/// The real memory that a freed block keeps.
fn kept_bytes(block: &Range<usize>) -> usize {
    if block.len() > KEPT_BYTES {
        0
    } else {
        block.len()
    }
}

impl Heap {
    /// Lets the block that was freed longest ago be used again, if there is one.
    fn release_oldest(&mut self) -> Option<()> {
        let block = self.quarantine.pop_front()?;
        self.quarantined_bytes -= kept_bytes(&block);
        self.free.free_range(block);
        Some(())
    }

    fn take(&mut self, length: usize) -> Option<Range<usize>> {
        loop {
            match self.free.allocate_range(length) {
                Ok(range) => return Some(range),
                Err(_) => self.release_oldest()?,
            }
        }
    }
}

pub struct Memory {
    mapping: Mapping,
    /// A byte for each granule, which is 1 while the granule is allocated.
    granules: Mapping,
    heaps: [Mutex<Heap>; 2],
    /// Where the loaded images lie.
    pub images: Mutex<Vec<Span>>,
    pub shares_host: AtomicBool,
}

impl Drop for Memory {
    fn drop(&mut self) {
        lock(&ALL).retain(|&span| span != self.span());
    }
}

/// The half of any device's memory that holds `address`.
pub fn region_of(address: usize) -> Option<Region> {
    let span = *lock(&ALL).iter().find(|span| span.contains(address))?;
    Some(if address - span.start < span.length / 2 {
        Region::Device
    } else {
        Region::Pinned
    })
}

impl Memory {
    pub fn new() -> io::Result<Self> {
        // SAFETY: it only reads a setting.
        let half = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as usize * PAGE_BYTES;
        let mapping = Mapping::new(PREFERRED_START, 2 * half)?;
        let heaps = [mapping.0.start, mapping.0.start + half].map(|start| {
            Mutex::new(Heap {
                free: RangeAllocator::new(start..start + half),
                allocated: BTreeMap::new(),
                quarantine: VecDeque::new(),
                quarantined_bytes: 0,
            })
        });
        lock(&ALL).push(mapping.0);
        Ok(Self {
            granules: Mapping::new(0, 2 * half / GRANULE_BYTES)?,
            mapping,
            heaps,
            images: Mutex::default(),
            shares_host: false.into(),
        })
    }

    /// Both regions.
    pub fn span(&self) -> Span {
        self.mapping.0
    }

    /// The table for `Registers::granules`.
    pub fn granules(&self) -> *const u8 {
        self.granules.0.start as *const u8
    }

    /// What kernels may use of the host's memory.
    pub fn shared_with_host(&self) -> Span {
        let length = if self.shares_host.load(Relaxed) {
            isize::MAX as usize
        } else {
            0
        };
        Span {
            start: PAGE_BYTES,
            length,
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

    fn heap_of(&self, address: usize) -> MutexGuard<'_, Heap> {
        lock(&self.heaps[usize::from(self.region(Region::Pinned).contains(address))])
    }

    /// The allocation whose granules hold `address`, with the size that was asked for.
    pub fn allocation_at(&self, address: usize) -> Option<Span> {
        let heap = self.heap_of(address);
        let (&start, &length) = heap.allocated.range(..=address).next_back()?;
        (address - start < rounded(length)?).then_some(Span { start, length })
    }

    /// Why `address`, which lies in this memory, is in no allocation.
    pub fn explain_unallocated(&self, address: usize) -> Problem {
        let heap = self.heap_of(address);
        if heap.quarantine.iter().any(|block| block.contains(&address)) {
            let text = format!("{address:#x} is in device memory that has been freed or unmapped");
            return Problem::new(FaultKind::UseAfterFree, text);
        }
        let text = format!("{address:#x} is in none of the device's allocations");
        Problem::new(FaultKind::OutOfBounds, text)
    }

    /// Notes whether `block` is allocated. The caller holds the lock of its heap.
    fn mark(&self, block: &Range<usize>, is_allocated: bool) {
        let first = self.granules.0.start + (block.start - self.mapping.0.start) / GRANULE_BYTES;
        // SAFETY: the table has a byte for each granule, and only the block's owner changes these.
        unsafe { (first as *mut u8).write_bytes(is_allocated.into(), block.len() / GRANULE_BYTES) };
    }

    /// Memory that starts as garbage.
    pub fn allocate(&self, region: Region, bytes: usize) -> Result<NonNull<u8>, Error> {
        let start = self.reserve(region, bytes)?;
        // SAFETY: the memory is new.
        unsafe { Self::spoil(start, bytes) };
        Ok(start)
    }

    /// Fills the start of a block with garbage.
    ///
    /// # Safety
    /// The block is allocated, and nothing is using it.
    pub unsafe fn spoil(start: NonNull<u8>, bytes: usize) {
        // SAFETY: as the caller promises.
        unsafe { start.write_bytes(GARBAGE, bytes.min(FILLED_BYTES)) };
    }

    /// Memory whose pages are not touched.
    pub fn reserve(&self, region: Region, bytes: usize) -> Result<NonNull<u8>, Error> {
        let mut heap = lock(&self.heaps[region as usize]);
        let length = rounded(bytes).filter(|&length| length <= self.region(region).length);
        let range = length.and_then(|length| heap.take(length));
        let range = range.ok_or(Error::OutOfMemory(bytes))?;
        heap.allocated.insert(range.start, bytes);
        self.mark(&range, true);
        NonNull::new(range.start as *mut u8).ok_or(Error::OutOfMemory(bytes))
    }

    /// Frees an allocation, and gives the bytes that were asked for.
    pub fn free(&self, start: usize) -> Result<usize, Error> {
        let mut heap = self.heap_of(start);
        let bytes = heap
            .allocated
            .remove(&start)
            .ok_or(Error::NotAllocated(start))?;
        let end = start + rounded(bytes).unwrap_or(bytes);
        self.mark(&(start..end), false);
        if end - start > KEPT_BYTES {
            let first = start.next_multiple_of(PAGE_BYTES);
            let length = (end - first) / PAGE_BYTES * PAGE_BYTES;
            // SAFETY: these pages lie wholly in the freed range.
            unsafe { libc::madvise(first as _, length, libc::MADV_DONTNEED) };
        }
        heap.quarantined_bytes += kept_bytes(&(start..end));
        heap.quarantine.push_back(start..end);
        while heap.quarantine.len() > QUARANTINED_BLOCKS
            || heap.quarantined_bytes > QUARANTINED_BYTES
        {
            heap.release_oldest();
        }
        Ok(bytes)
    }
}

/// The size of the granules that hold `bytes`.
fn rounded(bytes: usize) -> Option<usize> {
    bytes.max(1).checked_next_multiple_of(GRANULE_BYTES)
}
