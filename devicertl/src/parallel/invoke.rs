//! Calling a region's body, which takes each shared variable as an argument of its own.

use core::ffi::c_void;

use crate::debug::stop;

type Argument = *mut c_void;

/// An outlined region and its arguments.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    function: *const c_void,
    arguments: &'a [Argument],
}

impl<'a> Body<'a> {
    /// # Safety
    /// `function` takes two pointers to `i32`, and then the `count` `arguments`.
    #[inline(always)]
    pub unsafe fn new(function: *const c_void, arguments: *const Argument, count: usize) -> Self {
        // SAFETY: the caller vouches for the array, which may be null if it is empty.
        let arguments = if count == 0 {
            &[]
        } else {
            unsafe { core::slice::from_raw_parts(arguments, count) }
        };
        Self {
            function,
            arguments,
        }
    }

    #[inline(always)]
    pub fn arguments(self) -> &'a [Argument] {
        self.arguments
    }

    /// The count is a constant where this is inlined, so one call remains, and it is direct.
    #[inline(always)]
    pub fn call(self, thread: u32) {
        let (mut thread, mut zero) = (thread, 0u32);
        let argument = |index: usize| self.arguments.get(index).copied().unwrap_or_default();
        macro_rules! argument_type {
            ($index:expr) => {
                Argument
            };
        }
        macro_rules! call_with {
            ($($index:expr),*) => {{
                type Function = unsafe extern "C" fn(*mut u32, *mut u32 $(, argument_type!($index))*);
                // SAFETY: `new` vouches for the signature. On both GPU targets the caller owns the
                // arguments' storage, so a body ignores any past its own.
                unsafe {
                    let function = core::mem::transmute::<*const c_void, Function>(self.function);
                    function(&raw mut thread, &raw mut zero $(, argument($index))*)
                }
            }};
        }
        /// One exact call for each count up to the last that is listed.
        macro_rules! exact {
            ([$($before:literal)*]) => {};
            ([$($before:literal)*] $count:literal $($rest:literal)*) => {
                if self.arguments.len() == $count {
                    return call_with!($($before),*);
                }
                exact!([$($before)* $count] $($rest)*);
            };
        }
        /// One call with 16 arguments for each row.
        macro_rules! padded {
            ($($row:literal)*) => {
                call_with!($(
                    $row, $row + 1, $row + 2, $row + 3, $row + 4, $row + 5, $row + 6, $row + 7,
                    $row + 8, $row + 9, $row + 10, $row + 11, $row + 12, $row + 13, $row + 14, $row + 15
                ),*)
            };
        }
        exact!([] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
        match self.arguments.len() {
            ..=64 => padded!(0 16 32 48),
            ..=256 => padded!(0 16 32 48 64 80 96 112 128 144 160 176 192 208 224 240),
            count => stop!(
                "a parallel region shares %lu variables, and the limit is 256; put some in a struct",
                count
            ),
        }
    }
}
