//! The device heap: one per program, and empty when all its bytes are zero.
//!
//! It is cut into pages. Blocks of up to half a page are [`slots`] in a page that a warp shares;
//! larger ones are runs of whole [`pages`].

mod pages;
mod slots;
#[cfg(test)]
mod tests;

use core::ptr::NonNull;

use crate::arch::{Device, Scope, stay_generic};
use crate::debug::{check, stop};
use crate::mapping::{self, Seat};
use crate::sync::Atomic;

pub const PAGE_BYTES: usize = 1024;
/// Every block starts on a multiple of this, and of its size up to a page.
pub const MIN_ALIGNMENT: usize = slots::SMALLEST;

type Word = Atomic<u64, Device>;

/// What a page is used for. The high half of its descriptor says which, and the low half the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    /// Free, or inside a run. Nothing reads the descriptor of such a page for its own sake.
    Unmarked,
    /// The first of a run of that many.
    Run(u32),
    /// That many pages after the first of its run.
    Inside(u32),
    Slots {
        class: u32,
        used: u32,
    },
}

impl Page {
    fn encode(self) -> u64 {
        let (kind, detail) = match self {
            Self::Unmarked => (0, 0),
            Self::Run(pages) => (1, pages),
            Self::Inside(distance) => (2, distance),
            Self::Slots { class, used } => (3 + class, used),
        };
        u64::from(kind) << 32 | u64::from(detail)
    }

    fn decode(word: u64) -> Self {
        match ((word >> 32) as u32, word as u32) {
            (0, _) => Self::Unmarked,
            (1, pages) => Self::Run(pages),
            (2, distance) => Self::Inside(distance),
            (kind, used) => Self::Slots {
                class: kind - 3,
                used,
            },
        }
    }
}

/// Its memory holds, in order: the pages, a descriptor for each, a bit for each, the slots' hints,
/// and a lock for large runs.
#[derive(Clone, Copy)]
pub struct Heap {
    base: *mut u8,
    /// How many groups of 64 pages it has.
    groups: u32,
}

impl Heap {
    /// The program's heap, whose size was fixed when it was linked.
    pub fn program() -> Self {
        unsafe extern "C" {
            // Unsized: nvlink refuses a declaration whose size is not the definition's.
            static mut __devicertl_heap: [u8; 0];
            safe static __devicertl_heap_bytes: usize;
        }
        // SAFETY: the linker reserves that many zeroed bytes, at least 1 MiB, for this alone.
        unsafe { Self::over((&raw mut __devicertl_heap).cast(), __devicertl_heap_bytes) }
    }

    /// # Safety
    /// The memory is this heap's alone, 1 MiB or more, and was zero before its first use.
    unsafe fn over(memory: *mut u8, bytes: usize) -> Self {
        const GROUP_BYTES: usize = pages::GROUP as usize * (PAGE_BYTES + 8) + 8;
        let usable = bytes - PAGE_BYTES - (slots::HINTS + 1) * 8;
        let base = memory.wrapping_add(memory.addr().wrapping_neg() % PAGE_BYTES);
        Self {
            base,
            groups: (usable / GROUP_BYTES) as u32,
        }
    }

    fn page_count(self) -> u32 {
        self.groups * pages::GROUP
    }

    pub fn bytes(self) -> usize {
        self.page_count() as usize * PAGE_BYTES
    }

    fn page_address(self, page: u32) -> *mut u8 {
        self.base.wrapping_add(page as usize * PAGE_BYTES)
    }

    fn word(self, index: u32) -> &'static Word {
        let words = self.page_address(self.page_count()).cast::<u64>();
        // SAFETY: `over` left room for every word that the functions below name.
        unsafe { Atomic::at(words.add(index as usize)) }
    }

    fn descriptor(self, page: u32) -> &'static Word {
        self.word(page)
    }

    fn used_pages(self, group: u32) -> &'static Word {
        self.word(self.page_count() + group)
    }

    fn hint(self, index: u32) -> &'static Word {
        self.word(self.page_count() + self.groups + index)
    }

    fn large_run_lock(self) -> &'static Word {
        self.hint(slots::HINTS as u32)
    }

    pub fn contains<T>(self, address: *mut T) -> bool {
        address.addr().wrapping_sub(self.base.addr()) < self.bytes()
    }

    /// A non-zero number for a block, half the size of its address.
    pub fn name<T>(self, block: *mut T) -> u32 {
        ((block.addr() - self.base.addr()) / MIN_ALIGNMENT) as u32 + 1
    }

    /// The block with that [`name`](Self::name).
    pub fn named<T>(self, name: u32) -> *mut T {
        self.base
            .wrapping_add((name - 1) as usize * MIN_ALIGNMENT)
            .cast()
    }

    fn page_of(self, address: *mut u8) -> u32 {
        ((address.addr() - self.base.addr()) / PAGE_BYTES) as u32
    }

    pub fn allocate(self, bytes: usize) -> Option<NonNull<u8>> {
        stay_generic();
        // Warps that run at the same time start their searches in different places.
        let warp = Seat::in_block().warp();
        let home = (mapping::team() * warp.count + warp.index).wrapping_mul(0x9e37_79b1);
        let block = if bytes <= slots::LARGEST {
            self.take_slot(bytes, home)
        } else {
            self.take_run(bytes, home)
        };
        // Orders the new owner's accesses after those of the last, which `free` published.
        Device::acquire();
        block.and_then(NonNull::new)
    }

    fn take_run(self, bytes: usize, home: u32) -> Option<*mut u8> {
        let count = (bytes <= self.bytes()).then(|| bytes.div_ceil(PAGE_BYTES) as u32)?;
        let first = self.take_pages(count, home)?;
        self.descriptor(first).store(Page::Run(count).encode());
        Some(self.page_address(first))
    }

    /// Lets [`block_at`](Self::block_at) find `block` from `inside`, however far in that lies.
    pub fn mark_inside(self, block: *mut u8, inside: *mut u8) {
        let page = self.page_of(inside);
        match page - self.page_of(block) {
            0 => {}
            distance => self.descriptor(page).store(Page::Inside(distance).encode()),
        }
    }

    /// The live block that holds `address`, in its first page or at a marked place.
    pub fn block_at(self, address: *mut u8) -> *mut [u8] {
        let mut page = self.page_of(address);
        if let Page::Inside(distance) = Page::decode(self.descriptor(page).load()) {
            page -= distance;
        }
        let (start, bytes) = match Page::decode(self.descriptor(page).load()) {
            Page::Run(pages) => (self.page_address(page), pages as usize * PAGE_BYTES),
            Page::Slots { class, .. } => {
                let bytes = slots::SMALLEST << class;
                (address.map_addr(|address| address & !(bytes - 1)), bytes)
            }
            _ => (address, 0),
        };
        core::ptr::slice_from_raw_parts_mut(start, bytes)
    }

    /// # Safety
    /// `block` came from this heap, and is not used again.
    pub unsafe fn free(self, block: *mut u8) {
        stay_generic();
        check!(
            self.contains(block),
            "%p was freed, but is not from the device heap",
            block
        );
        let page = self.page_of(block);
        let kind = Page::decode(self.descriptor(page).load());
        if let Page::Run(_) = kind {
            self.descriptor(page).store(Page::Unmarked.encode());
        }
        // Publishes this owner's accesses, and the descriptor, before anyone can take the block.
        Device::release();
        match kind {
            Page::Run(count) => self.give_back_pages(page, count),
            Page::Slots { class, .. } => self.give_back_slot(page, class, block),
            _ => check!(false, "%p was freed twice", block),
        }
    }

    /// Frees a block that was allocated for one `T`, in much less code.
    ///
    /// # Safety
    /// As for [`free`](Self::free).
    #[inline(always)]
    pub unsafe fn free_small<T>(self, block: *mut T) {
        const { assert!(size_of::<T>() <= slots::LARGEST) };
        let (block, class) = (block.cast(), slots::class_for(size_of::<T>()));
        // Publishes this owner's accesses before anyone can take the block.
        Device::release();
        self.give_back_slot(self.page_of(block), class, block);
    }

    /// Frees several blocks of `bytes`, more than half a page each, for the price of one.
    ///
    /// # Safety
    /// As for [`free`](Self::free).
    #[inline(always)]
    pub unsafe fn free_runs<I: Iterator<Item = *mut u8>>(
        self,
        blocks: impl Fn() -> I,
        bytes: usize,
    ) {
        blocks().for_each(|block| {
            self.descriptor(self.page_of(block))
                .store(Page::Unmarked.encode())
        });
        // Publishes the owners' accesses, and the descriptors, before anyone can take the blocks.
        Device::release();
        blocks().for_each(|block| {
            self.give_back_pages(self.page_of(block), bytes.div_ceil(PAGE_BYTES) as u32)
        });
    }
}

/// A block of the program's heap, or null.
#[cold]
#[inline(never)]
pub fn allocate(bytes: usize) -> *mut u8 {
    Heap::program()
        .allocate(bytes)
        .map_or(core::ptr::null_mut(), NonNull::as_ptr)
}

/// A block for a caller that cannot report failure.
#[cold]
#[inline(never)]
pub fn allocate_or_stop(bytes: usize) -> *mut u8 {
    let block = allocate(bytes);
    if block.is_null() {
        exhausted(bytes);
    }
    block
}

pub fn exhausted(bytes: usize) -> ! {
    stop!(
        "the device heap, of %lu bytes, has no room for %lu more; \
         link with a larger one: `devicertl cc --heap-size`",
        Heap::program().bytes(),
        bytes
    )
}

/// # Safety
/// `block` came from the program's heap, and is not used again.
#[cold]
#[inline(never)]
pub unsafe fn free(block: *mut u8) {
    // SAFETY: the caller vouches for it.
    unsafe { Heap::program().free(block) }
}
