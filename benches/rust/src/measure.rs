//! The protocol and the data of `measure/`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use devicertl_host::Result;

unsafe extern "C" {
    fn bench_turn(name: *const c_char) -> bool;
    safe fn bench_start() -> bool;
    fn bench_stop(result: *const c_void, size: usize);
    safe fn bench_report(correct: bool);
}

/// Times `call` on `state`. Before each call, `prepare` undoes the last one, off the clock.
/// `is_correct` judges a turn's last call, which is made again for that.
pub fn measure<S, R>(
    name: &CStr,
    state: &mut S,
    prepare: impl Fn(&mut S) -> Result<()>,
    call: impl Fn(&mut S) -> Result<R>,
    is_correct: impl Fn(&S, R) -> Result<bool>,
) -> Result<()> {
    // SAFETY: it is a C string.
    while unsafe { bench_turn(name.as_ptr()) } {
        prepare(state)?;
        while bench_start() {
            let result = call(state)?;
            // SAFETY: the result has that size.
            unsafe { bench_stop(ptr::from_ref(&result).cast(), size_of::<R>()) };
            prepare(state)?;
        }
        let result = call(state)?;
        bench_report(is_correct(state, result)?);
    }
    Ok(())
}

/// `scramble` of `measure/data.h`.
pub fn scramble(x: u32) -> u32 {
    let rounds = [(16, 0x7feb_352d), (15, 0x846c_a68b), (16, 1)];
    rounds.into_iter().fold(x, |x, (shift, factor)| {
        (x ^ x >> shift).wrapping_mul(factor)
    })
}

/// The start of the array `seed` of `measure/data.h`.
pub fn samples<T: From<u16>>(seed: u32, length: usize) -> Vec<T> {
    let sample =
        |i: u32| 1 + (scramble(i.wrapping_add(seed.wrapping_mul(0x9e37_79b9))) >> 24) as u16;
    (0..length as u32).map(sample).map(T::from).collect()
}
