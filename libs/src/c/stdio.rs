//! Output to `stdout` and `stderr`. A GPU has one channel, so both reach the host's standard output.

use core::ffi::{c_char, c_void};

use crate::list::List;
use crate::runtime::vprintf;
use crate::stop::stop;
use crate::{bytes, console};

/// What stands for a `FILE *`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub struct Stream(*const c_void);

// SAFETY: the address is never followed.
unsafe impl Sync for Stream {}

const OUTPUT: Stream = Stream(core::ptr::without_provenance(1));
const ERRORS: Stream = Stream(core::ptr::without_provenance(2));

#[cfg(feature = "exports")]
#[unsafe(export_name = "stdout")]
#[unsafe(link_section = member!())]
static STDOUT: Stream = OUTPUT;

#[cfg(feature = "exports")]
#[unsafe(export_name = "stderr")]
#[unsafe(link_section = member!())]
static STDERR: Stream = ERRORS;

fn check(stream: Stream) {
    if stream != OUTPUT && stream != ERRORS {
        stop!("a kernel can write only to stdout and stderr, not to a file that the host opened");
    }
}

export! {
    fn puts(text: *const u8) -> i32 {
        console::print(c"%s\n", text as usize);
        1
    }

    fn fputs(text: *const u8, stream: Stream) -> i32 {
        check(stream);
        console::print(c"%s", text as usize);
        1
    }

    fn fputc(character: i32, stream: Stream) -> i32 {
        check(stream);
        console::print(c"%c", character as usize & 0xff);
        character & 0xff
    }
    fn putc(character: i32, stream: Stream) -> i32 { fputc(character, stream) }
    fn putchar(character: i32) -> i32 { fputc(character, OUTPUT) }

    fn fwrite(items: *const u8, size: usize, count: usize, stream: Stream) -> usize {
        check(stream);
        let mut text = List::new();
        bytes::slice(items, size * count).iter().for_each(|&byte| text.push(byte));
        console::flush(&mut text);
        if size == 0 { 0 } else { count }
    }

    /// The device holds no text back.
    fn fflush(stream: Stream) -> i32 {
        if !stream.0.is_null() {
            check(stream);
        }
        0
    }

    fn vfprintf(stream: Stream, format: *const c_char, arguments: *const c_void) -> i32 {
        check(stream);
        vprintf(format, arguments)
    }
}

#[cfg(feature = "exports")]
super::variadic! { arguments:
    fn fprintf(stream: Stream, format: *const c_char) -> i32 { vfprintf(stream, format, arguments) }
    fn __fprintf_chk(stream: Stream, _level: i32, format: *const c_char) -> i32 { vfprintf(stream, format, arguments) }
    fn __printf_chk(_level: i32, format: *const c_char) -> i32 { vprintf(format, arguments) }
}
