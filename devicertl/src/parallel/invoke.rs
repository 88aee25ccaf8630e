//! Calling a region's body, which takes each shared variable as an argument of its own.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crate::debug::stop;
use crate::state::team::Region;

type Argument = *mut c_void;

macro_rules! argument_type {
    ($index:expr) => {
        Argument
    };
}

macro_rules! call_with {
    ($body:ident, $places:ident $(, $index:expr)*) => {{
        type Function = unsafe extern "C" fn(*mut Region, *mut u32 $(, argument_type!($index))*);
        // SAFETY: `Body::new` vouches for the signature. On both GPU targets the caller owns the
        // arguments' storage, so a body ignores any past its own.
        unsafe {
            let function = core::mem::transmute::<*const c_void, Function>($body.function);
            function(&raw mut $places.0, &raw mut $places.1 $(, $body.argument($index))*)
        }
    }};
}

/// Makes the call and returns, if the count is one of those listed. The smaller ones are in brackets.
macro_rules! call_exactly {
    ($body:ident, $places:ident, [$($before:literal)*]) => {};
    ($body:ident, $places:ident, [$($before:literal)*] $count:literal $($rest:literal)*) => {
        if let $count = $body.arguments.len() {
            return call_with!($body, $places $(, $before)*);
        }
        call_exactly!($body, $places, [$($before)* $count] $($rest)*);
    };
}

/// Makes the call with 16 arguments for each row.
macro_rules! call_padded {
    ($body:ident, $places:ident, $($row:literal)*) => {
        call_with!($body, $places $(,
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
    /// An unoptimised link inlines nothing: the longer calls are apart, to keep this frame small.
    #[inline(always)]
    pub fn call(self, region: Region) {
        let places = &mut (region, 0);
        call_exactly!(self, places, [] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
        self.call_with_more(region);
    }

    #[inline(never)]
    #[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.inline"))]
    fn call_with_more(self, region: Region) {
        let places = &mut (region, 0);
        call_exactly!(self, places, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16]
            17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
            41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64);
        self.call_with_many(region);
    }

    #[inline(never)]
    #[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.inline"))]
    fn call_with_many(self, region: Region) {
        let places = &mut (region, 0);
        match self.arguments.len() {
            ..=256 => {
                reserve_stack(self.function);
                call_padded!(self, places, 0 16 32 48 64 80 96 112 128 144 160 176 192 208 224 240)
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

/// A linker sizes a kernel's stack from the functions whose type fits each call, so it overlooks a
/// body that is called with padding. It counts this frame instead, which lies where the body's will.
#[cold]
#[inline(never)]
fn reserve_stack(body: *const c_void) {
    let mut frame = MaybeUninit::<[u8; 4096]>::uninit();
    let somewhere = body.addr() % size_of_val(&frame);
    // SAFETY: the byte lies in the frame.
    unsafe {
        frame
            .as_mut_ptr()
            .cast::<u8>()
            .add(somewhere)
            .write_volatile(0)
    }
}
