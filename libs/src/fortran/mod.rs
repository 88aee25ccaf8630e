//! The Fortran runtime, under the names and with the descriptors that flang uses.
//!
//! ```text
//! entry points → transfer → derived → array → element → descriptor → type_info
//! ```
//!
//! Arrays are walked by an element's number in array element order, and not by subscripts, which
//! would take 120 bytes of stack for each array. Results are allocated with `malloc`, because flang
//! frees them with `free`.

pub mod allocation;
pub mod assign;
pub mod character;
pub mod constructor;
pub mod inquiry;
pub mod io;
pub mod location;
pub mod matmul;
pub mod numeric;
pub mod random;
pub mod reduce;
pub mod reduction;
pub mod stop;
pub mod transformational;

mod array;
mod derived;
mod descriptor;
mod element;
mod transfer;
mod type_info;

pub use descriptor::Descriptor;

/// The name of the caller's source file, as a C string or null.
type File = *const core::ffi::c_char;

/// What to print for a file.
fn named(file: File) -> File {
    if file.is_null() { c"?".as_ptr() } else { file }
}
