//! Where the heap keeps its pages and its records of them.

use crate::arch::Device;
use crate::sync::Atomic;

pub const PAGE_BYTES: usize = 1024;
/// Every block starts on a multiple of this. It also starts on a multiple of its size, rounded up
/// to a power of two, or of a page if that is less.
pub const SMALLEST_SLOT: usize = 32;
pub const LARGEST_SLOT: usize = PAGE_BYTES / 2;
/// The size classes of slots: each power of two from the smallest to the largest.
pub const CLASSES: usize = (LARGEST_SLOT / SMALLEST_SLOT).ilog2() as usize + 1;
/// Each class has two to this power of hints. A hint names a page that lately had a free slot.
pub const HINT_BITS: u32 = 9;
const HINTS: usize = CLASSES << HINT_BITS;
/// The pages that one word of the bitmap covers.
pub const GROUP: u32 = 64;

pub(super) type Word = Atomic<u64, Device>;

/// What a page is used for. Each page has a descriptor of 64 bits: the variant in the high half,
/// and its number in the low half.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    /// The page is free, or lies inside a run.
    Unmarked,
    /// The page is the first of a run of that many.
    Run(u32),
    /// The page lies that many after the first of its run, and a pointer into it may be freed.
    Inside(u32),
    /// The page is cut into slots of one size class, and `used` has a bit for each.
    Slots { class: u32, used: u32 },
}

impl Page {
    pub(super) fn encode(self) -> u64 {
        let (kind, detail) = match self {
            Self::Unmarked => (0, 0),
            Self::Run(pages) => (1, pages),
            Self::Inside(distance) => (2, distance),
            Self::Slots { class, used } => (3 + class, used),
        };
        u64::from(kind) << 32 | u64::from(detail)
    }

    pub(super) fn decode(word: u64) -> Self {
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

/// The heap's memory holds, in order: the pages, a descriptor for each, a bitmap of the pages in
/// use, the slots' hints, and a lock for large runs.
#[derive(Clone, Copy)]
pub struct Heap {
    base: *mut u8,
    /// How many groups of 64 pages it has.
    pub(super) groups: u32,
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
    pub(super) unsafe fn over(memory: *mut u8, bytes: usize) -> Self {
        const GROUP_BYTES: usize = GROUP as usize * (PAGE_BYTES + 8) + 8;
        let usable = bytes - PAGE_BYTES - (HINTS + 1) * 8;
        let base = memory.wrapping_add(memory.addr().wrapping_neg() % PAGE_BYTES);
        Self {
            base,
            groups: (usable / GROUP_BYTES) as u32,
        }
    }

    pub(super) fn page_count(self) -> u32 {
        self.groups * GROUP
    }

    pub fn bytes(self) -> usize {
        self.page_count() as usize * PAGE_BYTES
    }

    pub(super) fn page_address(self, page: u32) -> *mut u8 {
        self.base.wrapping_add(page as usize * PAGE_BYTES)
    }

    pub(super) fn word(self, index: u32) -> &'static Word {
        let words = self.page_address(self.page_count()).cast::<u64>();
        // SAFETY: `over` left room for every word that the functions below name.
        unsafe { Atomic::at(words.add(index as usize)) }
    }

    pub(super) fn descriptor(self, page: u32) -> &'static Word {
        self.word(page)
    }

    pub(super) fn used_pages(self, group: u32) -> &'static Word {
        self.word(self.page_count() + group)
    }

    pub(super) fn hint(self, index: u32) -> &'static Word {
        self.word(self.page_count() + self.groups + index)
    }

    pub(super) fn large_run_lock(self) -> &'static Word {
        self.hint(HINTS as u32)
    }

    pub fn contains<T>(self, address: *mut T) -> bool {
        address.addr().wrapping_sub(self.base.addr()) < self.bytes()
    }

    /// A non-zero number of 32 bits that stands for a block, where its address would take too much
    /// room.
    pub fn name<T>(self, block: *mut T) -> u32 {
        ((block.addr() - self.base.addr()) / SMALLEST_SLOT) as u32 + 1
    }

    /// The block with that [`name`](Self::name).
    pub fn named<T>(self, name: u32) -> *mut T {
        self.base
            .wrapping_add((name - 1) as usize * SMALLEST_SLOT)
            .cast()
    }

    pub(super) fn page_of(self, address: *mut u8) -> u32 {
        ((address.addr() - self.base.addr()) / PAGE_BYTES) as u32
    }
}
