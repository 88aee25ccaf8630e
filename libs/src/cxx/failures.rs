//! libstdc++'s assertions and exceptions. A kernel cannot unwind, so each stops it with its text.

use core::ffi::c_char;

use crate::stop::{stop, stop_with};

macro_rules! exceptions {
    (with_text: $($name:ident $exception:literal)*) => {
        export! {$(
            fn $name(text: *const c_char) -> ! { stop!("std::%s was thrown: %s", $exception.as_ptr(), text) }
        )*}
    };
    ($($name:ident $exception:literal)*) => {
        export! {$(
            fn $name() -> ! { stop!("std::%s was thrown", $exception.as_ptr()) }
        )*}
    };
}

exceptions! { with_text:
    _ZSt19__throw_logic_errorPKc c"logic_error"
    _ZSt20__throw_domain_errorPKc c"domain_error"
    _ZSt24__throw_invalid_argumentPKc c"invalid_argument"
    _ZSt20__throw_length_errorPKc c"length_error"
    _ZSt20__throw_out_of_rangePKc c"out_of_range"
    _ZSt21__throw_runtime_errorPKc c"runtime_error"
    _ZSt19__throw_range_errorPKc c"range_error"
    _ZSt22__throw_overflow_errorPKc c"overflow_error"
    _ZSt23__throw_underflow_errorPKc c"underflow_error"
}

exceptions! {
    _ZSt17__throw_bad_allocv c"bad_alloc"
    _ZSt28__throw_bad_array_new_lengthv c"bad_array_new_length"
    __cxa_throw_bad_array_new_length c"bad_array_new_length"
    _ZSt16__throw_bad_castv c"bad_cast"
    __cxa_bad_cast c"bad_cast"
    _ZSt18__throw_bad_typeidv c"bad_typeid"
    __cxa_bad_typeid c"bad_typeid"
    _ZSt21__throw_bad_exceptionv c"bad_exception"
    _ZSt25__throw_bad_function_callv c"bad_function_call"
}

export! {
    fn _ZSt20__throw_system_errori(number: i32) -> ! { stop!("std::system_error %d was thrown", number) }
    fn _ZSt9terminatev() -> ! { stop!("std::terminate was called") }

    /// `std::__glibcxx_assert_fail`, whose file and function may be null.
    fn _ZSt21__glibcxx_assert_failPKciS0_S0_(
        file: *const c_char, line: i32, function: *const c_char, condition: *const c_char,
    ) -> ! {
        let known = |text: *const c_char| if text.is_null() { c"?".as_ptr() } else { text };
        stop!("%s:%d: %s: Assertion '%s' failed", known(file), line, known(function), known(condition))
    }

    /// `std::__throw_out_of_range_fmt` with its arguments in registers, which is how the pass calls it.
    fn __devicertl_throw_out_of_range(format: *const c_char, a: u64, b: u64, c: u64) -> ! {
        stop_with(c"std::out_of_range was thrown: ".as_ptr(), format, a, b, c, 0)
    }
}

// Each conversion in libstdc++'s formats takes 64 bits.
#[cfg(feature = "exports")]
crate::c::variadic! { arguments:
    fn _ZSt24__throw_out_of_range_fmtPKcz(format: *const c_char) -> ! {
        let count = crate::bytes::text(format.cast()).iter().filter(|&&byte| byte == b'%').count();
        let argument = |index| if index < count { arguments.cast::<u64>().add(index).read_unaligned() } else { 0 };
        __devicertl_throw_out_of_range(format, argument(0), argument(1), argument(2))
    }
}
