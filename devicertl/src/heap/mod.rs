//! The device heap. Each image has one, which is empty when all its bytes are zero.
//!
//! It is cut into pages. Blocks of up to half a page are [`slots`] in a page that a warp shares;
//! larger ones are runs of whole [`pages`].

mod layout;
mod pages;
mod slots;
#[cfg(test)]
mod tests;

use core::ptr::NonNull;
use core::sync::atomic::AtomicPtr;

pub use layout::{Heap, PAGE_BYTES};
use layout::{LARGEST_SLOT, Page, SMALLEST_SLOT};

use crate::arch::{Device, Gpu, Scope, Target, stay_generic};
use crate::debug::{check, checks, stop};
use crate::mapping::{self, Rank};

impl Heap {
    /// The heap that `address` came from: this image's, or that of a shared library or its program.
    ///
    /// # Safety
    /// `address` is the start of a live block, or a marked place in one.
    #[inline(always)]
    pub unsafe fn of(address: *mut u8) -> Self {
        let own = Self::program();
        if own.contains(address) {
            return own;
        }
        core::hint::cold_path();
        let is_readable = !(checks() && Target::is_private(address.cast()));
        // SAFETY: the contract is the same.
        let other = is_readable
            .then(|| unsafe { Self::behind_signpost(address) })
            .flatten();
        check!(
            other.is_some(),
            "%p was freed, but is not from a device heap",
            address
        );
        other.unwrap_or(own)
    }

    pub fn allocate(self, bytes: usize) -> Option<NonNull<u8>> {
        stay_generic();
        // Warps that run at the same time start their searches in different places.
        let warp = Rank::in_block().warp();
        let home = (mapping::team() * warp.count + warp.index).wrapping_mul(0x9e37_79b1);
        let block = if bytes <= LARGEST_SLOT {
            self.take_slot(bytes, home)
        } else {
            self.take_run(bytes, home)
        };
        // SAFETY: the block is new.
        block.inspect(|&block| unsafe { self.write_signpost(block) });
        block.and_then(NonNull::new)
    }

    fn take_run(self, bytes: usize, home: u32) -> Option<*mut u8> {
        let count = (bytes <= self.bytes()).then(|| pages::run_length(bytes))?;
        let first = self.take_pages(count, home)?;
        // Orders the new owner's accesses after those of the last, which `free` published.
        Device::acquire();
        self.descriptor(first).store(Page::Run(count).encode());
        Some(self.page_address(first))
    }

    /// Lets [`block_at`](Self::block_at) find `block` from `inside`, however far in that lies.
    ///
    /// # Safety
    /// `block` is a new block of this heap, and `inside` lies in it. The bytes before `inside` are
    /// padding, which this may overwrite, but for the last 16.
    pub unsafe fn mark_inside(self, block: *mut u8, inside: *mut u8) {
        // SAFETY: the caller's block is new.
        unsafe { self.write_signpost(inside) };
        let page = self.page_of(inside);
        match page - self.page_of(block) {
            0 => {}
            distance => self.descriptor(page).store(Page::Inside(distance).encode()),
        }
    }

    /// The block that holds `address`.
    ///
    /// # Safety
    /// `address` lies in a live block of this heap: in its first page, or at a marked place.
    pub unsafe fn block_at(self, address: *mut u8) -> *mut [u8] {
        let mut page = self.page_of(address);
        if let Page::Inside(distance) = Page::decode(self.descriptor(page).load()) {
            page -= distance;
        }
        let (start, bytes) = match Page::decode(self.descriptor(page).load()) {
            Page::Run(pages) => (self.page_address(page), pages as usize * PAGE_BYTES),
            Page::Slots { class, .. } => {
                let bytes = SMALLEST_SLOT << class;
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

    /// Frees a block that was allocated for one `T`. The known size leaves little code to inline.
    ///
    /// # Safety
    /// As for [`free`](Self::free).
    #[inline(always)]
    pub unsafe fn free_small<T>(self, block: *mut T) {
        const { assert!(size_of::<T>() <= LARGEST_SLOT) };
        let (block, class) = (block.cast(), slots::class_for(size_of::<T>()));
        // Publishes this owner's accesses before anyone can take the block.
        Device::release();
        self.give_back_slot(self.page_of(block), class, block);
    }

    /// Frees several blocks of `bytes`, more than half a page each, with one fence for them all.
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
        blocks()
            .for_each(|block| self.give_back_pages(self.page_of(block), pages::run_length(bytes)));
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

/// A block of the program's heap. If there is no room, the kernel stops with a message.
#[cold]
#[inline(never)]
pub fn allocate_or_stop(bytes: usize) -> *mut u8 {
    // If LLVM 23 sees that a globalized variable can never fit, it takes the address as undefined, and
    // then drops the allocation with its message. It cannot know that this stays null.
    static NO_BLOCK: AtomicPtr<u8> = AtomicPtr::new(core::ptr::null_mut());
    let mut block = allocate(bytes);
    if block.is_null() {
        // SAFETY: nothing writes it.
        block = unsafe { NO_BLOCK.as_ptr().read_volatile() };
    }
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
/// `block` came from this image's heap, and is not used again.
#[cold]
#[inline(never)]
pub unsafe fn free(block: *mut u8) {
    // SAFETY: the caller vouches for it.
    unsafe { Heap::program().free(block) }
}
