//! The records that a statement writes.

use core::ffi::CStr;

use crate::console;
use crate::fortran::array::Array;
use crate::fortran::element::Element;
use crate::list::List;

const ERROR_UNIT: i32 = 0;
const OUTPUT_UNIT: i32 = 6;
/// Where the host's runtime breaks the lines of list-directed output.
const LINE_LENGTH: usize = 79;

/// The values are those that `IOSTAT=` gets on the host.
#[derive(Clone, Copy)]
pub enum Failure {
    Unsupported = 1000,
    RecordOverrun = 1001,
    InternalOverrun = 1003,
    BadFormat = 1004,
    BadUnit = 1040,
}

impl Failure {
    pub fn text(self) -> &'static CStr {
        match self {
            Self::Unsupported => c"a device cannot write this type, or use this edit descriptor",
            Self::RecordOverrun => c"the output does not fit the character variable",
            Self::InternalOverrun => c"the output has more records than the character variable",
            Self::BadFormat => c"the format is malformed, or does not fit the item",
            Self::BadUnit => c"a kernel can write only to units *, 6 and 0, not to a file",
        }
    }
}

pub struct Records {
    /// The record under way, after the finished ones of an external unit.
    text: List<u8>,
    start: usize,
    pub column: usize,
    /// The variable of an internal write, and how many of its elements are written.
    internal: Option<(Array, usize)>,
    pub failure: Option<Failure>,
}

impl Records {
    fn new(internal: Option<(Array, usize)>, failure: Option<Failure>) -> Self {
        Self {
            text: List::new(),
            start: 0,
            column: 0,
            internal,
            failure,
        }
    }

    pub fn external(unit: i32) -> Self {
        Self::new(
            None,
            (!matches!(unit, ERROR_UNIT | OUTPUT_UNIT)).then_some(Failure::BadUnit),
        )
    }

    pub fn internal(variable: Array) -> Self {
        Self::new(Some((variable, 0)), None)
    }

    /// Keeps the first failure. Nothing more is written after it.
    pub fn fail(&mut self, failure: Failure) {
        self.failure = self.failure.or(Some(failure));
    }

    /// How much more list-directed output this record takes.
    pub fn room(&self) -> usize {
        let length = self
            .internal
            .as_ref()
            .map_or(LINE_LENGTH, |(variable, _)| variable.element_type().bytes);
        length.saturating_sub(self.column)
    }

    #[cold]
    #[inline(never)]
    pub fn put(&mut self, byte: u8) {
        if self.internal.is_some() && self.room() == 0 {
            self.fail(Failure::RecordOverrun);
        }
        if self.failure.is_none() {
            while self.text.len() <= self.start + self.column {
                self.text.push(b' ');
            }
            self.text[self.start + self.column] = byte;
            self.column += 1;
        }
    }

    #[inline(never)]
    pub fn repeat(&mut self, byte: u8, count: i32) {
        (0..count).for_each(|_| self.put(byte));
    }

    #[inline(never)]
    pub fn put_all(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.put(byte));
    }

    /// Ends the record, and starts the next.
    #[cold]
    #[inline(never)]
    pub fn advance(&mut self) {
        match &mut self.internal {
            None => self.text.push(b'\n'),
            Some((variable, written)) if *written < variable.count() => {
                // SAFETY: the list has these bytes.
                let record = unsafe { Element::text(self.text.as_ptr(), self.text.len(), 1) };
                variable.at(*written).assign(record);
                *written += 1;
                self.text.clear();
            }
            Some(_) => self.fail(Failure::InternalOverrun),
        }
        (self.start, self.column) = (self.text.len(), 0);
    }

    /// Prints what an external unit has been given.
    pub fn flush(&mut self) {
        if self.internal.is_none() && self.failure.is_none() {
            // Output that does not advance may end in `X`, and the next statement goes on from there.
            while self.text.len() < self.start + self.column {
                self.text.push(b' ');
            }
            console::flush(&mut self.text);
        }
    }
}
