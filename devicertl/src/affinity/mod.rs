//! The routines that describe a thread in a format of the user's.

mod format;

use core::cell::UnsafeCell;

use format::{Field, expand};

use crate::arch::{Gpu, Target};
use crate::debug::stop;
use crate::environment::DEVICE;
use crate::state::team;
use crate::{heap, mapping};

const LONGEST_FORMAT: usize = 512;
const INITIAL_FORMAT: &[u8] = b"team %t level %L thread %n of %N";

/// `affinity-format-var`: the text, and its length once it has been set.
struct Stored(UnsafeCell<([u8; LONGEST_FORMAT], Option<usize>)>);

// SAFETY: OpenMP leaves it to the user not to set the format while another thread uses it.
unsafe impl Sync for Stored {}

#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_affinity_format")
)]
static STORED: Stored = Stored(UnsafeCell::new(([0; LONGEST_FORMAT], None)));

/// A caller's buffer for text. It keeps as much as fits, and counts the whole length.
pub struct Buffer<'a> {
    room: &'a mut [u8],
    length: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(room: &'a mut [u8]) -> Self {
        Self { room, length: 0 }
    }

    fn push(&mut self, byte: u8) {
        if let Some(place) = self.room.get_mut(self.length) {
            *place = byte;
        }
        self.length += 1;
    }

    /// Ends the text as C does, and returns its whole length.
    pub fn terminate(self) -> usize {
        if let Some(end) = self.room.iter_mut().take(self.length + 1).last() {
            *end = 0;
        }
        self.length
    }

    /// Ends the text as Fortran does, and returns its whole length.
    pub fn pad(self) -> usize {
        self.room
            .iter_mut()
            .skip(self.length)
            .for_each(|place| *place = b' ');
        self.length
    }
}

fn stored() -> &'static [u8] {
    // SAFETY: the caller of `set_format` rules out a write at the same time.
    let (text, length) = unsafe { &*STORED.0.get() };
    length
        .and_then(|length| text.get(..length))
        .unwrap_or(INITIAL_FORMAT)
}

/// # Safety
/// No other thread of the device uses the stored format meanwhile.
pub unsafe fn set_format(format: &[u8]) {
    // SAFETY: the caller vouches for it.
    let (text, length) = unsafe { &mut *STORED.0.get() };
    if format.len() > LONGEST_FORMAT {
        stop!(
            "an affinity format has %lu characters, and the limit is %lu",
            format.len(),
            LONGEST_FORMAT
        );
    }
    text.iter_mut()
        .zip(format)
        .for_each(|(place, &byte)| *place = byte);
    *length = Some(format.len());
}

pub fn get_format(mut buffer: Buffer) -> Buffer {
    stored().iter().for_each(|&byte| buffer.push(byte));
    buffer
}

fn value(field: Field) -> i64 {
    match field {
        Field::Team => mapping::team().into(),
        Field::Teams => mapping::teams().into(),
        Field::Level => team::level().into(),
        Field::Thread => team::rank().index.into(),
        Field::Threads => team::rank().count.into(),
        Field::Ancestor => {
            team::rank_at(team::level() as i32 - 1).map_or(-1, |rank| rank.index.into())
        }
        Field::Host | Field::Process => DEVICE.device_number.into(),
        Field::NativeThread | Field::Processors => mapping::thread().into(),
    }
}

/// Describes this thread in `format`, or in the stored format if that is empty.
#[inline(never)]
pub fn capture<'a>(mut buffer: Buffer<'a>, format: &[u8]) -> Buffer<'a> {
    let format = if format.is_empty() { stored() } else { format };
    expand(format, value, |byte| buffer.push(byte));
    buffer
}

pub fn display(format: &[u8]) {
    let bytes = capture(Buffer::new(&mut []), format).length + 1;
    let text = heap::allocate_or_stop(bytes);
    // SAFETY: the block is new and that large, and holds a C string when it is printed.
    unsafe {
        let room = core::slice::from_raw_parts_mut(text, bytes);
        capture(Buffer::new(room), format).terminate();
        Target::print(c"%s\n", &[text as u64]);
        heap::free(text);
    }
}
