//! Every form of `new` and `delete`.
//!
//! As C++ requires, the other forms go through the plain ones, which a program may replace.

use core::ffi::c_void;
use core::ptr::null_mut;

use crate::bytes;
use crate::runtime::{free, malloc};

/// A `std::nothrow_t`.
type NoThrow = *const c_void;

/// A block whose address from `malloc` stands in the word before it.
fn aligned(bytes: usize, alignment: usize) -> *mut u8 {
    let alignment = alignment.max(size_of::<usize>());
    let start = bytes
        .checked_add(alignment)
        .map_or(null_mut(), |bytes| malloc(bytes));
    if start.is_null() {
        return start;
    }
    let block = start.map_addr(|start| (start + alignment) & !(alignment - 1));
    // SAFETY: `malloc` aligns to a word, so at least one lies between `start` and the block.
    unsafe { *block.cast::<*mut u8>().sub(1) = start };
    block
}

// `inline(never)` keeps rustc from binding the other forms to these. LLVM may still inline them.
export! {
    #[inline(never)]
    fn _Znwm(bytes: usize) -> *mut u8 { bytes::allocate(bytes) }

    #[inline(never)]
    fn _ZdlPv(block: *mut u8) { free(block) }

    #[inline(never)]
    fn _ZnwmSt11align_val_t(bytes: usize, alignment: usize) -> *mut u8 {
        let block = aligned(bytes, alignment);
        if block.is_null() { bytes::out_of_memory(bytes) } else { block }
    }

    #[inline(never)]
    fn _ZdlPvSt11align_val_t(block: *mut u8, _alignment: usize) {
        if !block.is_null() {
            free(*block.cast::<*mut u8>().sub(1));
        }
    }
}

export! {
    fn _Znam(bytes: usize) -> *mut u8 { _Znwm(bytes) }
    fn _ZnamSt11align_val_t(bytes: usize, alignment: usize) -> *mut u8 { _ZnwmSt11align_val_t(bytes, alignment) }
    fn _ZnwmRKSt9nothrow_t(bytes: usize, _: NoThrow) -> *mut u8 { malloc(bytes.max(1)) }
    fn _ZnamRKSt9nothrow_t(bytes: usize, _: NoThrow) -> *mut u8 { malloc(bytes.max(1)) }
    fn _ZnwmSt11align_val_tRKSt9nothrow_t(bytes: usize, alignment: usize, _: NoThrow) -> *mut u8 { aligned(bytes, alignment) }
    fn _ZnamSt11align_val_tRKSt9nothrow_t(bytes: usize, alignment: usize, _: NoThrow) -> *mut u8 { aligned(bytes, alignment) }

    fn _ZdaPv(block: *mut u8) { _ZdlPv(block) }
    fn _ZdlPvm(block: *mut u8, _bytes: usize) { _ZdlPv(block) }
    fn _ZdaPvm(block: *mut u8, _bytes: usize) { _ZdlPv(block) }
    fn _ZdlPvRKSt9nothrow_t(block: *mut u8, _: NoThrow) { _ZdlPv(block) }
    fn _ZdaPvRKSt9nothrow_t(block: *mut u8, _: NoThrow) { _ZdlPv(block) }
    fn _ZdaPvSt11align_val_t(block: *mut u8, alignment: usize) { _ZdlPvSt11align_val_t(block, alignment) }
    fn _ZdlPvmSt11align_val_t(block: *mut u8, _bytes: usize, alignment: usize) { _ZdlPvSt11align_val_t(block, alignment) }
    fn _ZdaPvmSt11align_val_t(block: *mut u8, _bytes: usize, alignment: usize) { _ZdlPvSt11align_val_t(block, alignment) }
    fn _ZdlPvSt11align_val_tRKSt9nothrow_t(block: *mut u8, alignment: usize, _: NoThrow) { _ZdlPvSt11align_val_t(block, alignment) }
    fn _ZdaPvSt11align_val_tRKSt9nothrow_t(block: *mut u8, alignment: usize, _: NoThrow) { _ZdlPvSt11align_val_t(block, alignment) }
}

#[cfg(feature = "exports")]
#[unsafe(export_name = "_ZSt7nothrow")]
#[unsafe(link_section = member!())]
static NOTHROW: u8 = 0;
