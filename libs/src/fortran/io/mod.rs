//! `print`, and `write` to the standard units or to a character variable.
//!
//! A statement's state is on the heap, and its text is printed in one piece at its end. So the lines
//! of different threads do not mix.

mod edit;
mod format;
mod real;
mod record;
mod statement;

use core::ffi::c_void;

use super::File;
use super::array::Array;
use super::descriptor::Descriptor;
use super::element::Element;
use super::type_info::{Category, Type};
use crate::{bytes, runtime};
use record::Records;
pub use statement::Statement;

/// Space that flang offers, and that is not needed.
type Scratch = *mut c_void;

/// # Safety
/// `text` has `length` characters, unless there is a descriptor.
unsafe fn format_of<'a>(
    text: *const u8,
    length: usize,
    descriptor: Option<Descriptor>,
) -> &'a [u8] {
    let (text, length) = match descriptor.filter(|_| text.is_null()) {
        Some(array) if array.is_contiguous_in(usize::MAX) => (
            array.base().cast_const(),
            array.count() * array.element_type().bytes,
        ),
        Some(_) => crate::stop::stop!("on a device, a format must be contiguous"),
        None => (text, length),
    };
    // SAFETY: the caller vouches for it.
    unsafe { bytes::slice(text, length) }
}

#[cold]
#[inline(never)]
fn begin(records: Records, format: Option<&'static [u8]>, file: File, line: i32) -> *mut Statement {
    let statement = bytes::allocate(size_of::<Statement>()).cast::<Statement>();
    // SAFETY: the block is new, and large enough.
    unsafe { statement.write(Statement::new(records, format, file, line)) };
    statement
}

/// # Safety
/// `variable` has `length` characters.
unsafe fn scalar_unit(variable: *mut u8, length: usize) -> Records {
    let of = Type::intrinsic(Category::Character, 1).with_bytes(length);
    // SAFETY: the caller vouches for it.
    Records::internal(unsafe { Array::contiguous(variable, 1, of) })
}

/// Outputs a value of an intrinsic type.
fn output<T>(statement: &mut Statement, mut value: T, category: Category, kind: usize) -> bool {
    let of = Type::intrinsic(category, kind);
    // SAFETY: the value outlives the call.
    statement.output(unsafe { Element::new((&raw mut value).cast(), of.code, size_of::<T>()) })
}

export! {
    fn _FortranAioBeginExternalListOutput(unit: i32, file: File, line: i32) -> *mut Statement {
        begin(Records::external(unit), None, file, line)
    }
    fn _FortranAioBeginExternalFormattedOutput(
        format: *const u8, length: usize, array: Option<Descriptor>, unit: i32, file: File, line: i32,
    ) -> *mut Statement {
        begin(Records::external(unit), Some(format_of(format, length, array)), file, line)
    }
    fn _FortranAioBeginInternalListOutput(variable: *mut u8, length: usize, _: Scratch, _: usize, file: File, line: i32) -> *mut Statement {
        begin(scalar_unit(variable, length), None, file, line)
    }
    fn _FortranAioBeginInternalFormattedOutput(
        variable: *mut u8, length: usize, format: *const u8, format_length: usize, array: Option<Descriptor>,
        _: Scratch, _: usize, file: File, line: i32,
    ) -> *mut Statement {
        begin(scalar_unit(variable, length), Some(format_of(format, format_length, array)), file, line)
    }
    fn _FortranAioBeginInternalArrayListOutput(variable: Descriptor, _: Scratch, _: usize, file: File, line: i32) -> *mut Statement {
        begin(Records::internal(Array::of(variable)), None, file, line)
    }
    fn _FortranAioBeginInternalArrayFormattedOutput(
        variable: Descriptor, format: *const u8, length: usize, array: Option<Descriptor>, _: Scratch, _: usize, file: File, line: i32,
    ) -> *mut Statement {
        begin(Records::internal(Array::of(variable)), Some(format_of(format, length, array)), file, line)
    }

    /// The device holds no text back, so this is a statement that writes nothing.
    fn _FortranAioBeginFlush(unit: i32, file: File, line: i32) -> *mut Statement {
        let statement = begin(Records::external(unit), None, file, line);
        (*statement).advances = false;
        statement
    }

    fn _FortranAioEnableHandlers(statement: &mut Statement, has_iostat: bool, has_err: bool, _end: bool, _eor: bool, _message: bool) {
        statement.handles_errors = has_iostat || has_err;
    }
    fn _FortranAioSetAdvance(statement: &mut Statement, choice: *const u8, length: usize) -> bool {
        statement.advances = bytes::slice(choice, length).first().is_some_and(|first| first | 0x20 == b'y');
        true
    }

    fn _FortranAioOutputInteger8(statement: &mut Statement, value: i8) -> bool { output(statement, value, Category::Integer, 1) }
    fn _FortranAioOutputInteger16(statement: &mut Statement, value: i16) -> bool { output(statement, value, Category::Integer, 2) }
    fn _FortranAioOutputInteger32(statement: &mut Statement, value: i32) -> bool { output(statement, value, Category::Integer, 4) }
    fn _FortranAioOutputInteger64(statement: &mut Statement, value: i64) -> bool { output(statement, value, Category::Integer, 8) }
    fn _FortranAioOutputReal32(statement: &mut Statement, value: f32) -> bool { output(statement, value, Category::Real, 4) }
    fn _FortranAioOutputReal64(statement: &mut Statement, value: f64) -> bool { output(statement, value, Category::Real, 8) }
    fn _FortranAioOutputComplex32(statement: &mut Statement, re: f32, im: f32) -> bool { output(statement, [re, im], Category::Complex, 4) }
    fn _FortranAioOutputComplex64(statement: &mut Statement, re: f64, im: f64) -> bool { output(statement, [re, im], Category::Complex, 8) }
    fn _FortranAioOutputLogical(statement: &mut Statement, value: bool) -> bool { output(statement, value, Category::Logical, 1) }
    fn _FortranAioOutputAscii(statement: &mut Statement, text: *const u8, length: usize) -> bool {
        statement.output(Element::text(text, length, 1))
    }
    fn _FortranAioOutputDescriptor(statement: &mut Statement, values: Descriptor) -> bool { statement.output_all(&Array::of(values)) }
    fn _FortranAioOutputDerivedType(statement: &mut Statement, values: Descriptor, _table: *const c_void) -> bool {
        statement.output_all(&Array::of(values))
    }

    fn _FortranAioGetIoMsg(statement: &mut Statement, message: *mut u8, length: usize) {
        if let Some(text) = statement.finish().map(|failure| failure.text()) {
            Element::text(message, length, 1).assign(Element::text(text.as_ptr().cast(), text.count_bytes(), 1));
        }
    }

    fn _FortranAioEndIoStatement(statement: *mut Statement) -> i32 {
        let status = (*statement).finish().map_or(0, |failure| failure as i32);
        statement.drop_in_place();
        runtime::free(statement.cast());
        status
    }
}
