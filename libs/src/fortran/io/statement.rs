//! One output statement: its items, under a format or list-directed.

use super::edit::{self, put_character, real_of};
use super::format::{Edit, Format};
use super::real::Layout;
use super::record::{Failure, Records};
use crate::decimal::{Decimal, digit_count};
use crate::fortran::array::Array;
use crate::fortran::element::Element;
use crate::fortran::type_info::{Category, Code, Genre};
use crate::fortran::{File, named};
use crate::list::List;
use crate::stop::stop;

/// What flang calls a cookie.
pub struct Statement {
    records: Records,
    format: Option<Format>,
    /// Room for a real's digits, which would be most of the stack.
    decimal: Decimal,
    /// List-directed output has no blank between two strings.
    follows_text: bool,
    is_finished: bool,
    file: File,
    line: i32,
    pub(super) advances: bool,
    pub(super) handles_errors: bool,
}

/// The real and the imaginary part of a complex number.
fn parts(value: Element) -> [Element; 2] {
    let bytes = value.bytes() / 2;
    let code = Code::new(Category::Real, bytes);
    // SAFETY: each is half of the element.
    [0, bytes].map(|offset| unsafe { Element::new(value.address().add(offset), code, bytes) })
}

impl Statement {
    pub(super) fn new(
        records: Records,
        format: Option<&'static [u8]>,
        file: File,
        line: i32,
    ) -> Self {
        Self {
            records,
            format: format.map(Format::new),
            decimal: Decimal::ZERO,
            follows_text: false,
            is_finished: false,
            file,
            line,
            advances: true,
            handles_errors: false,
        }
    }

    /// Writes one value of an intrinsic type, and says whether all is still well.
    #[cold]
    #[inline(never)]
    pub(super) fn output(&mut self, value: Element) -> bool {
        let outcome = match (&self.format, value.code().category()) {
            _ if self.records.failure.is_some() => Ok(()),
            (None, _) => self.list_directed(value),
            (_, Category::Complex) => parts(value)
                .into_iter()
                .try_for_each(|part| self.formatted(part)),
            _ => self.formatted(value),
        };
        outcome.unwrap_or_else(|failure| self.records.fail(failure));
        self.records.failure.is_none()
    }

    /// Writes each element, and for a derived type each of its components.
    #[cold]
    #[inline(never)]
    pub(super) fn output_all(&mut self, values: &Array) -> bool {
        let (mut pending, mut next) = (List::new(), Some((*values, 0)));
        while let Some((values, first)) = next {
            let of = values.element_type();
            match of.derived {
                None => _ = values.elements().all(|value| self.output(value)),
                Some(derived) if first < values.count() => {
                    pending.push((values, first + 1));
                    for component in derived.components().iter().rev() {
                        if component.genre() != Genre::Data || derived.defines_output() {
                            self.records.fail(Failure::Unsupported);
                            return false;
                        }
                        // SAFETY: the object has this data component, at its offset.
                        let part = unsafe {
                            let place = values.at(first).address().add(component.offset);
                            Array::contiguous(place, component.count(), component.declared_type())
                        };
                        pending.push((part, 0));
                    }
                }
                Some(_) => {}
            }
            next = pending.pop();
        }
        self.records.failure.is_none()
    }

    #[inline(never)]
    fn formatted(&mut self, value: Element) -> Result<(), Failure> {
        let format = self.format.as_mut().ok_or(Failure::BadFormat)?;
        let edit = format
            .next(&mut self.records, true)?
            .ok_or(Failure::BadFormat)?;
        edit::write(&mut self.records, &edit, value, &mut self.decimal)
    }

    /// Starts an item of `length` characters: on a new line if it does not fit, and after a blank.
    #[inline(never)]
    fn separate(records: &mut Records, length: i32, needs_blank: bool) {
        if records.column > 0 && records.room() < length as usize + usize::from(needs_blank) {
            records.advance();
        }
        if records.column == 0 || needs_blank {
            records.put(b' ');
        }
    }

    #[inline(never)]
    fn list_directed(&mut self, value: Element) -> Result<(), Failure> {
        let (records, category) = (&mut self.records, value.code().category());
        let follows_text =
            core::mem::replace(&mut self.follows_text, category == Category::Character);
        let plain = Edit::default();
        match category {
            Category::Character => {
                Self::separate(records, value.length().min(1) as i32, !follows_text);
                for index in 0..value.length() {
                    Self::separate(records, 1, false);
                    put_character(records, value, index);
                }
            }
            Category::Real => {
                let layout = Layout::shortest(real_of(value)?, &plain, &mut self.decimal);
                Self::separate(records, layout.length(), true);
                layout.write(records, 0);
            }
            Category::Complex => {
                let [re, im] = parts(value);
                let layout = Layout::shortest(real_of(re)?, &plain, &mut self.decimal);
                Self::separate(records, layout.length() + 2, true);
                records.put(b'(');
                layout.write(records, 0);
                records.put(b',');
                let layout = Layout::shortest(real_of(im)?, &plain, &mut self.decimal);
                Self::separate(records, layout.length() + 1, false);
                layout.write(records, 0);
                records.put(b')');
            }
            _ if value.bytes() > 8 || category == Category::Derived => {
                return Err(Failure::Unsupported);
            }
            _ => {
                let number = if category == Category::Logical {
                    0
                } else {
                    value.integer()
                };
                let length = digit_count(number.unsigned_abs(), 10).max(1) + i32::from(number < 0);
                Self::separate(records, length, true);
                edit::write(
                    records,
                    &Edit {
                        letter: b'G',
                        ..plain
                    },
                    value,
                    &mut self.decimal,
                )?;
            }
        }
        Ok(())
    }

    /// Writes the rest, once. A failure that the program does not handle stops the kernel.
    #[cold]
    #[inline(never)]
    pub(super) fn finish(&mut self) -> Option<Failure> {
        if !core::mem::replace(&mut self.is_finished, true) {
            if let Some(format) = self
                .format
                .as_mut()
                .filter(|_| self.records.failure.is_none())
            {
                if let Err(failure) = format.next(&mut self.records, false) {
                    self.records.fail(failure);
                }
                self.advances &= !format.keeps_record_open;
            }
            if self.advances {
                self.records.advance();
            }
            self.records.flush();
        }
        let failure = self.records.failure?;
        if !self.handles_errors {
            stop!(
                "%s:%d: %s",
                named(self.file),
                self.line,
                failure.text().as_ptr()
            );
        }
        Some(failure)
    }
}
