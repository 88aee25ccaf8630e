//! The one function of the C library that `core` needs and the back ends do not write themselves.

/// The build puts it in the place of `memcmp`, a name that a C program may have its own use for.
#[unsafe(export_name = "__devicertl_memcmp")]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    // SAFETY: both have `length` bytes, by C's rules.
    let difference = |at| unsafe { i32::from(*left.add(at)) - i32::from(*right.add(at)) };
    (0..length)
        .map(difference)
        .find(|&found| found != 0)
        .unwrap_or(0)
}
