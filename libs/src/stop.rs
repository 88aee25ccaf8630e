//! Stopping the kernel with a message.
//!
//! Only one thread reports, so its text can be put together in a static. A check that never fails
//! then adds nothing to the stack of the kernel that has it.

use core::ffi::c_char;

use crate::runtime;

/// Stops the kernel. The conversions are those of [`stop_with`].
macro_rules! stop {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        let [a, b, c, d, ..] = [$($argument as u64,)* 0, 0, 0, 0];
        let format = concat!($format, "\0").as_ptr().cast();
        #[allow(unused_unsafe)]
        // SAFETY: every use of this macro gives arguments that fit its format.
        unsafe { $crate::stop::stop_with(c"".as_ptr(), format, a, b, c, d) }
    }};
}
pub(crate) use stop;

const HEADING: &[u8] = b"devicertl: team %lu, thread %lu: %s";
const ROOM: usize = 512;

/// The format for `vprintf`, which starts with the heading.
static mut FORMAT: [u8; ROOM] = {
    let mut format = [0; ROOM];
    format
        .split_at_mut(HEADING.len())
        .0
        .copy_from_slice(HEADING);
    format
};
static mut ARGUMENTS: [u64; 7] = [0; 7];

/// If this thread is the first to stop, fills the statics and returns true. It calls nothing once the
/// runtime is inlined, so it needs no frame. Volatile stores keep its loops rolled and its registers few.
///
/// # Safety
/// As for [`stop_with`].
#[cold]
#[inline(never)]
unsafe fn compose(
    kind: *const c_char,
    format: *const c_char,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> bool {
    if !runtime::claim_stop() {
        return false;
    }
    // SAFETY: only this thread uses the statics, and the caller vouches for its texts.
    unsafe {
        let mut length = HEADING.len();
        let mut push = |byte: u8| {
            (&raw mut FORMAT)
                .cast::<u8>()
                .add(length)
                .write_volatile(byte);
            length = (length + 1).min(ROOM - 2);
        };
        ARGUMENTS = [
            runtime::team(0).into(),
            runtime::thread(0).into(),
            kind as u64,
            a,
            b,
            c,
            d,
        ];
        let (mut next, mut previous) = (format.cast::<u8>(), 0);
        // A GPU's `printf` knows neither `%zu` nor `%.*s`.
        while *next != 0 {
            match (previous, *next) {
                (b'%', b'z') => push(b'l'),
                (b'%', letter @ (b'd' | b'u')) => [b'l', letter].into_iter().for_each(&mut push),
                (_, b'%') if *next.add(1) == b't' => {
                    for byte in (0..c.min(200)).map(|at| *((b + at) as *const u8)) {
                        push(byte);
                        (byte == b'%').then(|| push(byte));
                    }
                    break;
                }
                (_, byte) => push(byte),
            }
            (previous, next) = (*next, next.add(1));
        }
        push(b'\n');
    }
    true
}

/// Stops the kernel with `kind` and then `format`, in which `%d`, `%u` and `%zu` take a number and `%s`
/// a C string. It may end in `%t`, for the text at `b` that has the length `c`.
///
/// It is inlined, because a function that calls another needs a frame, and a kernel does not.
///
/// # Safety
/// Both are C strings, and the arguments fit the format.
#[inline(always)]
pub unsafe fn stop_with(
    kind: *const c_char,
    format: *const c_char,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> ! {
    // SAFETY: the same contract, and the statics then fit each other.
    unsafe {
        let reports = compose(kind, format, a, b, c, d);
        if reports {
            runtime::vprintf((&raw const FORMAT).cast(), (&raw const ARGUMENTS).cast());
        }
        runtime::finish_stop(reports)
    }
}

#[cfg(feature = "exports")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    __devicertl_libs_panic()
}

/// `compiler/bitcode` sends every panic here.
#[cfg(feature = "exports")]
#[unsafe(no_mangle)]
extern "C" fn __devicertl_libs_panic() -> ! {
    stop!("a library routine was given arguments that the language does not allow")
}
