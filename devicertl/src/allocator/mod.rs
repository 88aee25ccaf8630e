//! OpenMP's allocators. All of them, and all memory spaces, draw on the device heap.

pub mod groupprivate;
mod handle;
pub mod spaces;
mod traits;

use core::ptr::null_mut;

pub use devicertl_abi::allocators::Trait;
use handle::{DEFAULT_ALLOCATOR, LAST_PREDEFINED};
pub use handle::{Handle, NULL_ALLOCATOR};
use traits::{Custom, Fallback};
pub use traits::{create, destroy};

use crate::debug::stop;
use crate::heap::{self, Heap};
use crate::state::task_state;

/// Says where memory came from. Only memory from a custom allocator, or with a very large
/// alignment, has one. It lies just before that memory, which therefore never starts its block.
#[repr(C)]
struct Header {
    /// It is never a handle of the host's, which another image could not look up.
    allocator: Handle,
    /// The bytes that were charged to the allocator's pool.
    bytes: usize,
}

/// Returns null if `bytes` is 0, or if there is no room and the allocator's fallback allows that.
///
/// # Safety
/// `allocator` has not been destroyed.
#[inline(always)]
pub unsafe fn allocate(alignment: usize, bytes: usize, allocator: Handle) -> *mut u8 {
    let allocator = if allocator == NULL_ALLOCATOR {
        task_state::icvs().allocator
    } else {
        allocator
    };
    match bytes {
        0 => null_mut(),
        _ if !alignment.is_power_of_two() => null_mut(),
        _ if allocator <= LAST_PREDEFINED && alignment <= heap::PAGE_BYTES => {
            heap::allocate(bytes.max(alignment))
        }
        // SAFETY: the contract is the same.
        _ => unsafe { allocate_with_header(alignment, bytes, allocator) },
    }
}

/// # Safety
/// As for [`allocate`].
#[cold]
#[inline(never)]
unsafe fn allocate_with_header(
    mut alignment: usize,
    bytes: usize,
    mut allocator: Handle,
) -> *mut u8 {
    loop {
        // SAFETY: OpenMP requires that an allocator's fallback lives as long as it does.
        let Some(custom) = (unsafe { Custom::named(allocator) }) else {
            return place(alignment, Header { allocator, bytes });
        };
        alignment = alignment.max(custom.alignment());
        allocator = custom.handle();
        if custom.charge(bytes) {
            let memory = place(alignment, Header { allocator, bytes });
            if !memory.is_null() {
                return memory;
            }
            custom.refund(bytes);
        }
        allocator = match custom.fallback() {
            Fallback::Null => return null_mut(),
            Fallback::To(other) => other,
            Fallback::Abort => stop!(
                "an allocator whose fallback is to abort has no room for %lu bytes; raise its \
                 pool_size, or the device heap's size with `devicertl cc --heap-size`",
                bytes
            ),
        };
    }
}

fn place(alignment: usize, header: Header) -> *mut u8 {
    let alignment = alignment.max(size_of::<Header>());
    let block = heap::allocate(header.bytes.saturating_add(alignment));
    if block.is_null() {
        return block;
    }
    let memory = block.map_addr(|start| (start + alignment) & !(alignment - 1));
    // SAFETY: the block is new. It is aligned for a header, so at least one fits before the memory.
    unsafe {
        Heap::program().mark_inside(block, memory);
        memory.cast::<Header>().sub(1).write(header);
    }
    memory
}

/// The block of `heap` that `memory` lies in, and where it came from.
///
/// # Safety
/// `memory` is live, and came from [`allocate`].
unsafe fn origin(heap: Heap, memory: *mut u8) -> (*mut u8, Header) {
    // SAFETY: `place` marked any memory that lies past its block's first page.
    let block = unsafe { heap.block_at(memory) };
    let header = match block.cast() == memory {
        true => Header {
            allocator: DEFAULT_ALLOCATOR,
            bytes: block.len(),
        },
        // SAFETY: only `place` gives memory past a block's start.
        false => unsafe { memory.cast::<Header>().sub(1).read() },
    };
    (block.cast(), header)
}

/// # Safety
/// `memory` is null, or came from [`allocate`] and is not used again.
#[cold]
#[inline(never)]
pub unsafe fn free(memory: *mut u8) {
    if memory.is_null() {
        return;
    }
    // SAFETY: the caller vouches for it.
    unsafe {
        let heap = Heap::of(memory);
        let (block, header) = origin(heap, memory);
        Custom::on_device(header.allocator).inspect(|custom| custom.refund(header.bytes));
        heap.free(block);
    }
}

/// # Safety
/// As for [`allocate`].
pub unsafe fn allocate_zeroed(
    alignment: usize,
    count: usize,
    size: usize,
    allocator: Handle,
) -> *mut u8 {
    let bytes = count.saturating_mul(size);
    // SAFETY: the contract is the same. The memory starts, and its block ends, on a multiple of 16.
    unsafe {
        let memory = allocate(alignment, bytes, allocator);
        if !memory.is_null() {
            memory.cast::<u128>().write_bytes(0, bytes.div_ceil(16));
        }
        memory
    }
}

/// # Safety
/// `old` is null, or came from [`allocate`] and is not used again unless this fails.
pub unsafe fn reallocate(old: *mut u8, bytes: usize, allocator: Handle) -> *mut u8 {
    // SAFETY: the caller vouches for `old`. Both start, and their blocks end, on a multiple of 16.
    unsafe {
        if old.is_null() {
            return allocate(1, bytes, allocator);
        }
        let (_, header) = origin(Heap::of(old), old);
        let new = match allocator {
            NULL_ALLOCATOR => header.allocator,
            _ => allocator,
        };
        let new = allocate(1, bytes, new);
        if !new.is_null() {
            let units = bytes.min(header.bytes).div_ceil(16);
            old.cast::<u128>().copy_to_nonoverlapping(new.cast(), units);
        }
        if !new.is_null() || bytes == 0 {
            free(old);
        }
        new
    }
}
