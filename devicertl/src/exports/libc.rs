//! What compiled code expects of the C and C++ libraries. `compiler/bitcode` makes each a weak
//! definition, which a real library replaces, or drops it where the target's driver has its own.

use core::ffi::{c_char, c_void};

use crate::arch::{Gpu, Target};
use crate::debug::{source, stop};
use crate::heap::{self, Heap};

macro_rules! defaults {
    ($($(#[$attribute:meta])* fn $name:ident($($argument:tt: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$attribute])*
        #[cfg_attr(feature = "exports", unsafe(export_name = concat!("__devicertl_default_", stringify!($name))))]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            // SAFETY: C's rules for the function bind its caller.
            unsafe { $body }
        }
    )*};
}

defaults! {
    fn malloc(bytes: usize) -> *mut u8 { heap::allocate(bytes) }

    fn free(block: *mut u8) {
        if !block.is_null() {
            Heap::of(block).free(block);
        }
    }

    fn vprintf(format: *const c_char, arguments: *const c_void) -> i32 { Target::vprintf(format, arguments) }

    /// Volatile accesses keep LLVM from turning these two into calls to themselves.
    fn memset(bytes: *mut u8, value: i32, count: usize) -> *mut u8 {
        (0..count).for_each(|index| bytes.add(index).write_volatile(value as u8));
        bytes
    }

    fn memcmp(left: *const u8, right: *const u8, count: usize) -> i32 {
        let byte = |bytes: *const u8, index| i32::from(bytes.add(index).read_volatile());
        let mut differences = (0..count).map(|index| byte(left, index) - byte(right, index));
        differences.find(|&difference| difference != 0).unwrap_or(0)
    }

    fn __assert_fail(condition: *const c_char, file: *const c_char, line: u32, function: *const c_char) {
        source::assertion_failed(condition, core::ptr::null(), file, line, function)
    }

    fn __cxa_pure_virtual() { stop!("a pure virtual function was called") }
    fn __cxa_deleted_virtual() { stop!("a deleted virtual function was called") }

    /// The host plugin reads a profile's counters from the image, so nothing needs registering. It
    /// reads no value profile.
    fn __llvm_profile_register_function(_data: *const c_void) {}
    fn __llvm_profile_register_names_function(_names: *const c_void, _bytes: u64) {}
    fn __llvm_profile_instrument_memop(_size: u64, _data: *const c_void, _counter: i32) {}
}
