//! Calling a region's body, which takes each shared variable as an argument of its own.

use core::ffi::c_void;

use crate::debug::stop;
use crate::state::team::Region;

type Argument = *mut c_void;

macro_rules! argument_type {
    ($index:expr) => {
        Argument
    };
}

macro_rules! call_with {
    ($body:ident, $region:ident $(, $index:expr)*) => {{
        type Function = unsafe extern "C" fn(*mut Region, *mut u32 $(, argument_type!($index))*);
        let (mut region, mut zero) = ($region, 0);
        // SAFETY: `Body::new` vouches for the signature. On both GPU targets the caller owns the
        // arguments' storage, so a body ignores any past its own.
        unsafe {
            let function = core::mem::transmute::<*const c_void, Function>($body.function);
            function(&raw mut region, &raw mut zero $(, $body.argument($index))*)
        }
    }};
}

/// Makes the call and returns, if the count is one of those listed, which start at 0.
macro_rules! call_exactly {
    ($body:ident, $region:ident, [$($before:literal)*]) => {};
    ($body:ident, $region:ident, [$($before:literal)*] $count:literal $($rest:literal)*) => {
        if let $count = $body.arguments.len() {
            return call_with!($body, $region $(, $before)*);
        }
        call_exactly!($body, $region, [$($before)* $count] $($rest)*);
    };
}

/// Makes the call with 16 arguments for each row.
macro_rules! call_padded {
    ($body:ident, $region:ident, $($row:literal)*) => {
        call_with!($body, $region $(,
            $row, $row + 1, $row + 2, $row + 3, $row + 4, $row + 5, $row + 6, $row + 7,
            $row + 8, $row + 9, $row + 10, $row + 11, $row + 12, $row + 13, $row + 14, $row + 15
        )*)
    };
}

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
        let arguments = if count == 0 {
            &[]
        } else {
            // SAFETY: the caller vouches for the array, which is null only if it is empty.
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
    pub fn call(self, region: Region) {
        call_exactly!(self, region, []
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
        match self.arguments.len() {
            ..=64 => call_padded!(self, region, 0 16 32 48),
            _ => self.call_with_many(region),
        }
    }

    #[cold]
    #[inline(never)]
    fn call_with_many(self, region: Region) {
        match self.arguments.len() {
            ..=256 => {
                call_padded!(self, region, 0 16 32 48 64 80 96 112 128 144 160 176 192 208 224 240)
            }
            count => stop!(
                "a parallel region shares %lu variables, and the limit is 256; put some in a struct",
                count
            ),
        }
    }

    /// The argument at `index`, or the last one. There is at least one.
    #[inline(always)]
    fn argument(self, index: usize) -> Argument {
        // SAFETY: the index is clamped, and a body without arguments asks for none.
        unsafe {
            *self
                .arguments
                .get_unchecked(index.min(self.arguments.len() - 1))
        }
    }
}
