//! The intrinsic functions that rearrange elements of any type.

use super::File;
use super::array::{Array, Line, is_true_at};
use super::descriptor::Descriptor;
use super::transfer::{copy_bits, own_components};
use super::type_info::Type;
use crate::bytes;

/// Allocates `result`, and has `fill` copy each element's bits.
fn build(result: Descriptor, of: Type, extent: impl Fn(usize) -> usize, fill: impl FnOnce(&Array)) {
    result.create(of, extent);
    let result = Array::of(result);
    fill(&result);
    own_components(&result);
}

#[inline(never)]
fn copy_one(to: &Array, place: usize, from: &Array, number: usize) {
    to.at(place).assign(from.at(number));
}

#[inline(never)]
fn integer_at(array: Descriptor, number: usize) -> i64 {
    Array::of(array).at(number).integer()
}

/// What enters at the end of a shifted line.
#[derive(Clone, Copy)]
enum Ends {
    Circular,
    Boundary(Option<Descriptor>),
}

/// Shifts each line along `dimension` by its element of `shifts`.
#[inline(never)]
fn shift(result: Descriptor, source: Descriptor, dimension: usize, shifts: &Array, ends: Ends) {
    let (from, of, length) = (
        Array::of(source),
        source.element_type(),
        source.extent(dimension),
    );
    build(
        result,
        of,
        |index| source.extent(index),
        |to| {
            for number in 0..to.count().checked_div(length).unwrap_or(0) {
                let (line, shift) = (
                    Line::along(source, dimension, number),
                    shifts.at(number).integer(),
                );
                let shift = match ends {
                    Ends::Circular => shift.rem_euclid(length as i64),
                    Ends::Boundary(_) => shift,
                };
                for position in 0..length {
                    let (place, origin) =
                        (line.number(position), position.wrapping_add(shift as usize));
                    match ends {
                        _ if origin < length => copy_one(to, place, &from, line.number(origin)),
                        Ends::Circular => copy_one(to, place, &from, line.number(origin - length)),
                        Ends::Boundary(Some(boundary)) => {
                            copy_one(to, place, &Array::of(boundary), number)
                        }
                        Ends::Boundary(None) => {
                            to.at(place)
                                .fill_with(if of.is_character() { b' ' } else { 0 })
                        }
                    }
                }
            }
        },
    );
}

fn shift_vector(result: Descriptor, source: Descriptor, mut by: i64, ends: Ends) {
    // SAFETY: this is one integer of kind 8, which outlives the call.
    let shifts = unsafe { Array::contiguous((&raw mut by).cast(), 1, Type::integer(8)) };
    shift(result, source, 0, &shifts, ends);
}

/// Where the `number`th element goes if the subscripts vary in the given `order`.
fn permuted(result: Descriptor, order: Descriptor, mut number: usize) -> usize {
    let mut place = 0;
    for index in 0..result.rank() {
        let dimension = (integer_at(order, index) as usize).wrapping_sub(1);
        let extent = result.extent(dimension).max(1);
        place += number % extent * result.count_in(dimension);
        number /= extent;
    }
    place
}

/// Gives the bytes of `source` to `count` elements of the mold's type.
#[inline(never)]
fn transfer(result: Descriptor, source: Descriptor, mold: Descriptor, count: usize) {
    result.create(mold.element_type(), |_| count);
    let (mut to, mut left) = (result.base(), count * mold.element_type().bytes);
    for element in Array::of(source).elements() {
        let bytes = left.min(element.bytes());
        // SAFETY: the result has `left` more bytes.
        unsafe { bytes::copy(to, element.address(), bytes) };
        (to, left) = (to.wrapping_add(bytes), left - bytes);
    }
}

export! {
    fn _FortranATranspose(result: Descriptor, matrix: Descriptor, _: File, _: i32) {
        let (from, rows, columns) = (Array::of(matrix), matrix.extent(0), matrix.extent(1));
        build(result, from.element_type(), |index| matrix.extent(1 - index), |to| {
            for row in 0..rows {
                (0..columns).for_each(|column| copy_one(to, column + row * columns, &from, row + column * rows));
            }
        })
    }

    fn _FortranAReshape(
        result: Descriptor, source: Descriptor, shape: Descriptor, pad: Option<Descriptor>, order: Option<Descriptor>, _: File, _: i32,
    ) {
        let (from, pad) = (Array::of(source), Array::of(pad.unwrap_or(source)));
        build(result, from.element_type(), |index| integer_at(shape, index) as usize, |to| {
            for number in 0..to.count() {
                let place = order.map_or(number, |order| permuted(result, order, number));
                match number.checked_sub(from.count()) {
                    None => copy_one(to, place, &from, number),
                    Some(beyond) => copy_one(to, place, &pad, beyond % pad.count()),
                }
            }
        })
    }

    fn _FortranASpread(result: Descriptor, source: Descriptor, dim: i32, copies: i64, _: File, _: i32) {
        let (from, dimension) = (Array::of(source), (dim - 1) as usize);
        let extent = |index: usize| match index == dimension {
            true => copies.max(0) as usize,
            false => source.extent(index - usize::from(index > dimension)),
        };
        build(result, from.element_type(), extent, |to| {
            for number in 0..from.count() {
                let line = Line::along(result, dimension, number);
                (0..line.count).for_each(|position| copy_one(to, line.number(position), &from, number));
            }
        })
    }

    fn _FortranACshift(result: Descriptor, source: Descriptor, shifts: Descriptor, dim: i32, _: File, _: i32) {
        shift(result, source, (dim - 1) as usize, &Array::of(shifts), Ends::Circular)
    }
    fn _FortranACshiftVector(result: Descriptor, source: Descriptor, by: i64, _: File, _: i32) {
        shift_vector(result, source, by, Ends::Circular)
    }
    fn _FortranAEoshift(
        result: Descriptor, source: Descriptor, shifts: Descriptor, boundary: Option<Descriptor>, dim: i32, _: File, _: i32,
    ) {
        shift(result, source, (dim - 1) as usize, &Array::of(shifts), Ends::Boundary(boundary))
    }
    fn _FortranAEoshiftVector(result: Descriptor, source: Descriptor, by: i64, boundary: Option<Descriptor>, _: File, _: i32) {
        shift_vector(result, source, by, Ends::Boundary(boundary))
    }

    fn _FortranAPack(result: Descriptor, source: Descriptor, mask: Descriptor, vector: Option<Descriptor>, _: File, _: i32) {
        let (from, mask) = (Array::of(source), Array::of(mask));
        let selected = || (0..from.count()).filter(|&number| is_true_at(&mask, number));
        let count = vector.map_or_else(|| selected().count(), Descriptor::count);
        build(result, from.element_type(), |_| count, |to| {
            vector.inspect(|&vector| copy_bits(to, &Array::of(vector)));
            selected().enumerate().for_each(|(place, number)| copy_one(to, place, &from, number));
        })
    }

    fn _FortranAUnpack(result: Descriptor, vector: Descriptor, mask: Descriptor, field: Descriptor, _: File, _: i32) {
        let (from, truths) = (Array::of(vector), Array::of(mask));
        build(result, from.element_type(), |index| mask.extent(index), |to| {
            copy_bits(to, &Array::of(field));
            let selected = (0..to.count()).filter(|&place| is_true_at(&truths, place));
            selected.enumerate().for_each(|(number, place)| copy_one(to, place, &from, number));
        })
    }

    fn _FortranATransfer(result: Descriptor, source: Descriptor, mold: Descriptor, _: File, _: i32) {
        let bytes = source.count() * source.element_type().bytes;
        let count = if mold.rank() == 0 { 1 } else { bytes.div_ceil(mold.element_type().bytes.max(1)) };
        transfer(result, source, mold, count)
    }
    fn _FortranATransferSize(result: Descriptor, source: Descriptor, mold: Descriptor, _: File, _: i32, count: i64) {
        transfer(result, source, mold, count.max(0) as usize)
    }
}
