//! Calling a region's body, which takes each shared variable as an argument of its own.

use core::ffi::c_void;

use crate::debug::stop;
use crate::state::team::Region;

type Argument = *mut c_void;

macro_rules! argument_type {
    ($argument:ident) => {
        Argument
    };
}

/// Calls the function and returns, if the number of arguments is one of those listed, which count
/// up from 0. The calls share one load of each argument, to keep small the bitcode that users link.
macro_rules! call_exactly {
    ($function:ident, $arguments:ident, $places:ident, [$($loaded:ident)*] $count:literal $($rest:literal)*) => {
        let Some(&_next) = $arguments.get($count) else {
            type Function = unsafe extern "C" fn(*mut Region, *mut u32 $(, argument_type!($loaded))*);
            // SAFETY: `Body::new` vouches for the signature, and these are all the arguments.
            return unsafe {
                let function = core::mem::transmute::<*const c_void, Function>($function);
                function(&raw mut $places.0, &raw mut $places.1 $(, $loaded)*)
            };
        };
        call_exactly!($function, $arguments, $places, [$($loaded)* _next] $($rest)*);
    };
    ($function:ident, $arguments:ident, $places:ident, [$($loaded:ident)*]) => {};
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

    /// Runs the body. Once this is inlined the number of arguments is a constant, so one direct
    /// call remains.
    #[inline(always)]
    pub fn call(self, region: Region) {
        let (function, arguments, places) = (self.function, self.arguments, &mut (region, 0));
        call_exactly!(function, arguments, places, [] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
        // SAFETY: these are the parts of a body.
        unsafe { call_with_more(function, arguments, region) }
    }
}

/// Calls a body with more than 16 arguments. It is a function of its own so that, in an unoptimised
/// build, the usual regions do not pay for its stack frame. Each call passes the exact number of
/// arguments, because NVIDIA's GPUs lay them out from the last one: extra ones would move the rest.
///
/// # Safety
/// As for [`Body::new`].
#[inline(never)]
#[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.inline"))]
unsafe fn call_with_more(function: *const c_void, arguments: &[Argument], region: Region) {
    let places = &mut (region, 0);
    call_exactly!(function, arguments, places, [] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
        17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48
        49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
        65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80
        81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96
        97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112
        113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 128);
    stop!(
        "a parallel region shares %lu variables, and the limit is 128; put some in a struct",
        arguments.len()
    )
}
