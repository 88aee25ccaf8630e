//! Text for the host's standard output.

use core::ffi::CStr;

use crate::list::List;
use crate::runtime::vprintf;

/// # Safety
/// `format` has one conversion, which `argument` fits.
pub unsafe fn print(format: &CStr, argument: usize) {
    // SAFETY: the argument is packed as an array of one.
    unsafe { vprintf(format.as_ptr(), (&raw const argument).cast()) };
}

/// Prints `text` and empties it. Other threads' output does not come between, unless it has a NUL.
pub fn flush(text: &mut List<u8>) {
    text.push(0);
    for (index, piece) in text.split_inclusive(|&byte| byte == 0).enumerate() {
        // SAFETY: a number, and then a piece that ends in a NUL.
        unsafe {
            if index > 0 {
                print(c"%c", 0);
            }
            print(c"%s", piece.as_ptr() as usize);
        }
    }
    text.clear();
}
