//! The way by which text leaves the GPU: the host's [`Console`], or under a C program, `printf`.

use core::ffi::{c_char, c_void};
use core::fmt::{self, Write};
use core::ptr::null_mut;

use devicertl::arch::Device;
use devicertl::sync::Atomic;

use crate::abi::{Console, ConsoleLink, TEXT_BYTES};

/// The host fills it in before any launch.
#[unsafe(export_name = "__devicertl_console")]
pub static mut LINK: ConsoleLink = ConsoleLink::to(null_mut());

pub fn console() -> Option<*mut Console> {
    unsafe extern "C" {
        safe static __devicertl_has_console: bool;
    }
    if !__devicertl_has_console {
        return None;
    }
    // SAFETY: only the host writes this field, between launches.
    Some(unsafe { LINK.console })
}

#[cold]
#[inline(never)]
pub fn print(text: fmt::Arguments) {
    let Some(console) = console() else {
        _ = Printf::new().write_fmt(text);
        return;
    };
    // The text is measured first, so that it gets one unbroken range whatever other threads print.
    let mut measure = Cursor {
        start: null_mut(),
        room: 0,
        length: 0,
    };
    _ = measure.write_fmt(text);
    // SAFETY: the counter is a static that threads only use atomically, and the text from `start`
    // is this thread's alone.
    unsafe {
        let start =
            Atomic::<u64, Device>::at(&raw mut LINK.reserved).add(measure.length as u64) as usize;
        Atomic::<u32, Device>::at(&raw mut (*console).printed).store(1);
        let room = TEXT_BYTES.saturating_sub(start).min(measure.length);
        let place = (&raw mut (*console).text).cast::<u8>().wrapping_add(start);
        _ = Cursor::new(place, room).write_fmt(text);
    }
}

/// Writes as much of a text as there is room for, and counts its whole length.
pub struct Cursor {
    start: *mut u8,
    room: usize,
    pub length: usize,
}

impl Cursor {
    /// # Safety
    /// `room` bytes from `start` are this thread's to write.
    pub unsafe fn new(start: *mut u8, room: usize) -> Self {
        Self {
            start,
            room,
            length: 0,
        }
    }

    pub fn push(&mut self, text: &str) {
        for byte in text.bytes() {
            if self.length < self.room {
                // SAFETY: it is within the room.
                unsafe { self.start.add(self.length).write(byte) };
            }
            self.length += 1;
        }
    }
}

impl Write for Cursor {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

unsafe extern "C" {
    /// The C program's own: the copy of the runtime in this crate has no channel to the host.
    fn vprintf(format: *const c_char, arguments: *const c_void) -> i32;
}

/// Gathers text, so that a line of ordinary length is one call of `printf`.
struct Printf {
    pending: [u8; 256],
    length: u8,
}

impl Printf {
    fn new() -> Self {
        Self {
            pending: [0; 256],
            length: 0,
        }
    }

    fn flush(&mut self) {
        self.pending[usize::from(core::mem::take(&mut self.length))] = 0;
        // SAFETY: the one argument is a C string.
        unsafe { vprintf(c"%s".as_ptr(), [self.pending.as_ptr()].as_ptr().cast()) };
    }
}

impl Write for Printf {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if self.length == u8::MAX {
                self.flush();
            }
            self.pending[usize::from(self.length)] = byte;
            self.length += 1;
        }
        Ok(())
    }
}

impl Drop for Printf {
    fn drop(&mut self) {
        self.flush();
    }
}
