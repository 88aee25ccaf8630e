//! What Rust needs from a library that is linked without `std`.

use core::alloc::{GlobalAlloc, Layout};
use core::panic::PanicInfo;

/// The alignment of what `malloc` gives.
const ALIGNMENT: usize = 16;

struct Malloc;

// SAFETY: each block has the size and the alignment that were asked for.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: an alignment is a power of two.
        unsafe {
            match layout.align() {
                ..=ALIGNMENT => libc::malloc(layout.pad_to_align().size()).cast(),
                alignment => libc::memalign(alignment, layout.size()).cast(),
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: `alloc` gave the block.
        unsafe { libc::free(block.cast()) }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

#[panic_handler]
fn panic(panic: &PanicInfo) -> ! {
    super::stop(format_args!("the launch library {panic}"))
}
