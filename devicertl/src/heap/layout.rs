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
/// Groups are aligned to their size, so rounding a block's address down finds its group.
const GROUP_BYTES: usize = GROUP as usize * PAGE_BYTES;
/// The page of a group that holds its signpost: a word that leads from a block to its heap. Each
/// image has a heap of its own, and any of them may free the block.
pub const SIGNPOST_PAGE: u32 = 0;
/// A signpost holds the group's number and the heap's groups, in this many bits each, under a tag.
const SIGNPOST_BITS: u32 = 21;
const SIGNPOST_TAG: u64 = 0x2d_e71c;
const ROVERS: usize = 1 << HINT_BITS;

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
/// use, the slots' hints, the rovers of the searches for pages, and a lock and a rover for large
/// runs.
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
        const WORDS_OF_GROUP: usize = GROUP as usize + 1;
        let usable = bytes - GROUP_BYTES - (HINTS + ROVERS + 2) * 8;
        Self {
            base: memory.wrapping_add(memory.addr().wrapping_neg() % GROUP_BYTES),
            groups: (usable / (GROUP_BYTES + WORDS_OF_GROUP * 8)) as u32,
        }
    }

    /// The heap, of this image or of another, that `address` came from. It is `None` if there is no
    /// signpost, which only a misuse can cause.
    ///
    /// # Safety
    /// `address` is the start of a live block, or a marked place in one.
    pub unsafe fn behind_signpost(address: *mut u8) -> Option<Self> {
        let signpost = Self::signpost_before(address);
        // SAFETY: it was written when the block was allocated or marked, and stays while that
        // lives.
        let word = unsafe { Word::at(signpost) }.load();
        let field = |index: u32| (word >> (index * SIGNPOST_BITS)) % (1 << SIGNPOST_BITS);
        (word >> (2 * SIGNPOST_BITS) == SIGNPOST_TAG).then(|| Self {
            base: signpost
                .wrapping_byte_sub(field(0) as usize * GROUP_BYTES)
                .cast(),
            groups: field(1) as u32,
        })
    }

    fn signpost_before(address: *mut u8) -> *mut u64 {
        address
            .map_addr(|address| (address - 1) & !(GROUP_BYTES - 1))
            .cast()
    }

    /// # Safety
    /// As for [`behind_signpost`](Self::behind_signpost), in a block that the caller has just
    /// taken.
    pub(super) unsafe fn write_signpost(self, address: *mut u8) {
        let signpost = Self::signpost_before(address);
        let group = self.page_of(signpost.cast()) / GROUP;
        let word = (SIGNPOST_TAG << SIGNPOST_BITS | u64::from(self.groups)) << SIGNPOST_BITS;
        // SAFETY: the page is reserved, or else is padding in the caller's block. Every writer
        // stores the same value, and whatever passes the block to another thread orders it.
        unsafe { Word::at(signpost) }.store(word | u64::from(group));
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

    pub(super) fn rover(self, index: u32) -> &'static Word {
        self.hint(HINTS as u32 + index)
    }

    pub(super) fn large_run_lock(self) -> &'static Word {
        self.rover(ROVERS as u32)
    }

    pub(super) fn large_run_rover(self) -> &'static Word {
        self.rover(ROVERS as u32 + 1)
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
