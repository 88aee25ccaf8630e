//! What the libraries use of the device runtime.
//!
//! They go through its C entry points and not its crate, so that a change there does not rebuild
//! them. The host stands in as a grid of one thread.

use core::ffi::{c_char, c_void};

unsafe extern "C" {
    pub safe fn malloc(bytes: usize) -> *mut u8;
    pub fn free(block: *mut u8);
}

/// Declares each function for a GPU, and defines it by its body on the host.
macro_rules! imports {
    ($(fn $name:ident = $symbol:literal($($argument:ident: $type:ty),*) $(-> $result:ty)? $host:block)*) => {$(
        #[cfg(feature = "exports")]
        unsafe extern "C" {
            #[link_name = $symbol]
            pub safe fn $name($($argument: $type),*) $(-> $result)?;
        }
        #[cfg(not(feature = "exports"))]
        #[allow(unused_variables)]
        pub fn $name($($argument: $type),*) $(-> $result)? $host
    )*};
}

imports! {
    fn team = "ompx_block_id"(axis: u32) -> u32 { 0 }
    fn thread = "ompx_thread_id"(axis: u32) -> u32 { 0 }
    fn active_lanes = "__kmpc_warp_active_thread_mask"() -> u64 { 1 }
    fn ballot = "ompx_ballot_sync"(lanes: u64, vote: i32) -> u64 { vote as u64 }
    fn seconds = "omp_get_wtime"() -> f64 { panic!("the host has no device clock") }
    fn claim_stop = "__devicertl_claim_stop"() -> bool { true }
    fn finish_stop = "__devicertl_finish_stop"(has_reported: bool) -> ! { panic!("the kernel stopped") }
}

/// Prints like C's `printf`.
///
/// # Safety
/// `arguments` are packed as the device's C compiler packs them, and fit `format`.
pub unsafe fn vprintf(format: *const c_char, arguments: *const c_void) -> i32 {
    unsafe extern "C" {
        #[cfg(feature = "exports")]
        fn vprintf(format: *const c_char, arguments: *const c_void) -> i32;
        #[cfg(not(feature = "exports"))]
        fn printf(format: *const c_char, ...) -> i32;
    }
    // SAFETY: the caller vouches for both. On the host, only the format is shown.
    unsafe {
        #[cfg(feature = "exports")]
        return vprintf(format, arguments);
        #[cfg(not(feature = "exports"))]
        printf(c"%s\n".as_ptr(), format, arguments)
    }
}
