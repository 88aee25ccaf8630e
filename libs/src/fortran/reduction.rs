//! `sum`, `product`, `norm2`, and the logical and bitwise reductions.

use core::num::Wrapping;

use num_complex::{Complex32, Complex64};

use super::File;
use super::array::{Line, Selection, lines_into};
use super::descriptor::Descriptor;
use super::element::{Integer, Number, for_number};
use super::type_info::{Code, Type};
use crate::arch::sqrt;

type Mask = Option<Descriptor>;

#[derive(Clone, Copy, PartialEq)]
enum Arithmetic {
    Sum,
    Product,
}

#[inline(never)]
fn arithmetic<T: Number>(selection: &Selection, line: Line, operation: Arithmetic) -> T {
    let values = selection
        .elements(line)
        .map(|(_, element)| T::load(element));
    let is_sum = operation == Arithmetic::Sum;
    let identity = if is_sum { T::ZERO } else { T::ONE };
    values.fold(
        identity,
        |total, value| if is_sum { total + value } else { total * value },
    )
}

fn total<T: Number>(array: Descriptor, mask: Mask, operation: Arithmetic) -> T {
    arithmetic(&Selection::new(array, mask), Line::whole(array), operation)
}

#[inline(never)]
fn totals(result: Descriptor, array: Descriptor, dim: i32, mask: Mask, operation: Arithmetic) {
    let (of, selection) = (array.element_type(), Selection::new(array, mask));
    for (place, line) in lines_into(result, of, array, dim) {
        for_number!(of.code, T => arithmetic::<T>(&selection, line, operation).store(place));
    }
}

/// The reductions of integers' bits and of logicals.
#[derive(Clone, Copy)]
enum Logic {
    IAll,
    IAny,
    IParity,
    All,
    Any,
    Parity,
    Count,
}

#[inline(never)]
fn logic(selection: &Selection, line: Line, operation: Logic) -> i64 {
    let identity = match operation {
        Logic::IAll => -1,
        Logic::All => 1,
        _ => 0,
    };
    selection
        .elements(line)
        .fold(identity, |total, (_, element)| {
            let bits = element.integer();
            let truth = i64::from(bits != 0);
            match operation {
                Logic::IAll => total & bits,
                Logic::IAny => total | bits,
                Logic::IParity => total ^ bits,
                Logic::All => total & truth,
                Logic::Any => total | truth,
                Logic::Parity => total ^ truth,
                Logic::Count => total + truth,
            }
        })
}

fn whole_logic(array: Descriptor, mask: Mask, operation: Logic) -> i64 {
    logic(&Selection::new(array, mask), Line::whole(array), operation)
}

#[inline(never)]
fn logic_along(
    result: Descriptor,
    of: Type,
    array: Descriptor,
    dim: i32,
    mask: Mask,
    operation: Logic,
) {
    let selection = Selection::new(array, mask);
    for (place, line) in lines_into(result, of, array, dim) {
        place.set_integer(logic(&selection, line, operation));
    }
}

/// The squares are summed in three ranges, each with a scale at which they neither overflow nor vanish.
#[inline(never)]
fn norm(selection: &Selection, line: Line) -> f64 {
    const UP: f64 = f64::from_bits((1023 + 600) << 52);
    let (mut small, mut middle, mut large) = (0.0, 0.0, 0.0);
    for (_, element) in selection.elements(line) {
        let square = |x: f64| x * x;
        match element_size(element) {
            size @ 1e140.. => large += square(size / UP),
            size @ ..1e-140 => small += square(size * UP),
            size => middle += square(size),
        }
    }
    if large > 0.0 {
        sqrt(large + middle / UP / UP) * UP
    } else if middle == 0.0 {
        sqrt(small) / UP
    } else {
        sqrt(middle + small / UP / UP)
    }
}

fn element_size(element: super::element::Element) -> f64 {
    match element.code() {
        Code::REAL_4 => f32::load(element).abs().into(),
        _ => f64::load(element).abs(),
    }
}

/// Entry points that reduce a whole array to a scalar.
macro_rules! scalars {
    ($array:ident $mask:ident: $($($name:ident $type:ty),* => $value:expr;)*) => {$(
        export! {$(
            fn $name($array: Descriptor, _: File, _: i32, _dim: i32, $mask: Mask) -> $type { $value as $type }
        )*}
    )*};
}

fn integer_total(array: Descriptor, mask: Mask, operation: Arithmetic) -> i64 {
    let Wrapping(total): Integer = total(array, mask, operation);
    total
}

use Arithmetic::{Product, Sum};

scalars! { array mask:
    _FortranASumInteger1 i8, _FortranASumInteger2 i16, _FortranASumInteger4 i32, _FortranASumInteger8 i64
        => integer_total(array, mask, Sum);
    _FortranAProductInteger1 i8, _FortranAProductInteger2 i16, _FortranAProductInteger4 i32, _FortranAProductInteger8 i64
        => integer_total(array, mask, Product);
    _FortranASumReal4 f32 => total::<f32>(array, mask, Sum);
    _FortranASumReal8 f64 => total::<f64>(array, mask, Sum);
    _FortranAProductReal4 f32 => total::<f32>(array, mask, Product);
    _FortranAProductReal8 f64 => total::<f64>(array, mask, Product);
    _FortranAIAll1 i8, _FortranAIAll2 i16, _FortranAIAll4 i32, _FortranAIAll8 i64 => whole_logic(array, mask, Logic::IAll);
    _FortranAIAny1 i8, _FortranAIAny2 i16, _FortranAIAny4 i32, _FortranAIAny8 i64 => whole_logic(array, mask, Logic::IAny);
    _FortranAIParity1 i8, _FortranAIParity2 i16, _FortranAIParity4 i32, _FortranAIParity8 i64
        => whole_logic(array, mask, Logic::IParity);
}

export! {
    fn _FortranACppSumComplex4(result: *mut Complex32, array: Descriptor, _: File, _: i32, _dim: i32, mask: Mask) {
        *result = total(array, mask, Sum)
    }
    fn _FortranACppSumComplex8(result: *mut Complex64, array: Descriptor, _: File, _: i32, _dim: i32, mask: Mask) {
        *result = total(array, mask, Sum)
    }
    fn _FortranACppProductComplex4(result: *mut Complex32, array: Descriptor, _: File, _: i32, _dim: i32, mask: Mask) {
        *result = total(array, mask, Product)
    }
    fn _FortranACppProductComplex8(result: *mut Complex64, array: Descriptor, _: File, _: i32, _dim: i32, mask: Mask) {
        *result = total(array, mask, Product)
    }
    fn _FortranASumDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
        totals(result, array, dim, mask, Sum)
    }
    fn _FortranAProductDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
        totals(result, array, dim, mask, Product)
    }

    fn _FortranAIAllDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
        logic_along(result, array.element_type(), array, dim, mask, Logic::IAll)
    }
    fn _FortranAIAnyDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
        logic_along(result, array.element_type(), array, dim, mask, Logic::IAny)
    }
    fn _FortranAIParityDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
        logic_along(result, array.element_type(), array, dim, mask, Logic::IParity)
    }

    fn _FortranAAll(array: Descriptor, _: File, _: i32, _dim: i32) -> bool { whole_logic(array, None, Logic::All) != 0 }
    fn _FortranAAny(array: Descriptor, _: File, _: i32, _dim: i32) -> bool { whole_logic(array, None, Logic::Any) != 0 }
    fn _FortranAParity(array: Descriptor, _: File, _: i32, _dim: i32) -> bool { whole_logic(array, None, Logic::Parity) != 0 }
    fn _FortranACount(array: Descriptor, _: File, _: i32, _dim: i32) -> i64 { whole_logic(array, None, Logic::Count) }
    fn _FortranAAllDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32) {
        logic_along(result, array.element_type(), array, dim, None, Logic::All)
    }
    fn _FortranAAnyDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32) {
        logic_along(result, array.element_type(), array, dim, None, Logic::Any)
    }
    fn _FortranAParityDim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32) {
        logic_along(result, array.element_type(), array, dim, None, Logic::Parity)
    }
    fn _FortranACountDim(result: Descriptor, array: Descriptor, dim: i32, kind: i32, _: File, _: i32) {
        logic_along(result, Type::integer(kind), array, dim, None, Logic::Count)
    }

    fn _FortranANorm2_4(array: Descriptor, _: File, _: i32, _dim: i32) -> f32 {
        norm(&Selection::new(array, None), Line::whole(array)) as f32
    }
    fn _FortranANorm2_8(array: Descriptor, _: File, _: i32, _dim: i32) -> f64 {
        norm(&Selection::new(array, None), Line::whole(array))
    }
    fn _FortranANorm2Dim(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32) {
        let selection = Selection::new(array, None);
        for (place, line) in lines_into(result, array.element_type(), array, dim) {
            let norm = norm(&selection, line);
            if place.code() == Code::REAL_4 { (norm as f32).store(place) } else { norm.store(place) }
        }
    }
}
