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

const ROOM: usize = 1024;
static mut TEXT: [u8; ROOM] = [0; ROOM];
static mut PRINTED: *const u8 = core::ptr::null();

/// The length of the message in [`TEXT`]. Only the reporting thread has one.
struct Message(usize);

impl Message {
    fn set(at: usize, byte: u8) {
        // SAFETY: the place is inside the static, which no other thread uses.
        unsafe { *(&raw mut TEXT).cast::<u8>().add(at.min(ROOM - 1)) = byte };
    }

    fn push(&mut self, byte: u8) {
        Self::set(self.0, byte);
        self.0 += 1;
    }

    fn push_number(&mut self, mut number: u64) {
        let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
        for place in (0..digits).rev() {
            Self::set(self.0 + place, b'0' + (number % 10) as u8);
            number /= 10;
        }
        self.0 += digits;
    }

    /// # Safety
    /// As for [`stop_with`].
    unsafe fn push_formatted(&mut self, format: *const c_char, mut arguments: [u64; 4]) {
        let mut next = || {
            let [first, b, c, d] = arguments;
            arguments = [b, c, d, 0];
            first
        };
        let (mut format, mut converting) = (format.cast::<u8>(), false);
        loop {
            // SAFETY: the format goes on until its NUL.
            let byte = unsafe { *format };
            format = format.wrapping_add(1);
            match (converting, byte) {
                (_, 0) => return,
                (false, b'%') | (true, b'z' | b'l') => {
                    converting = true;
                    continue;
                }
                (true, b's' | b't') => {
                    let text = next() as *const u8;
                    let length = if byte == b't' { next() } else { ROOM as u64 };
                    (0..length as usize)
                        // SAFETY: the text goes on until its NUL or its length.
                        .map(|at| unsafe { *text.add(at) })
                        .take_while(|&byte| byte != 0)
                        .for_each(|byte| self.push(byte));
                }
                (true, b'd' | b'u') => {
                    let mut number = next();
                    if byte == b'd' && (number as i64) < 0 {
                        self.push(b'-');
                        number = number.wrapping_neg();
                    }
                    self.push_number(number);
                }
                _ => self.push(byte),
            }
            converting = false;
        }
    }
}

/// Stops the kernel with `heading` and then `format`, in which `%d`, `%u` and `%zu` take a number,
/// `%s` a C string, and `%t` the address and the length of a text.
///
/// # Safety
/// Both are C strings, and the arguments fit the format.
#[cold]
#[inline(never)]
pub unsafe fn stop_with(
    heading: *const c_char,
    format: *const c_char,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> ! {
    let reports = runtime::claim_stop();
    if reports {
        let mut message = Message(0);
        let place = [
            runtime::team(0).into(),
            runtime::thread(0).into(),
            heading as u64,
            0,
        ];
        // SAFETY: the caller vouches for its texts, and only this thread uses the statics.
        unsafe {
            message.push_formatted(c"devicertl: team %u, thread %u: %s".as_ptr(), place);
            message.push_formatted(format, [a, b, c, d]);
            message.push(0);
            PRINTED = (&raw const TEXT).cast();
            runtime::vprintf(c"%s\n".as_ptr(), (&raw const PRINTED).cast());
        }
    }
    runtime::finish_stop(reports)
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
