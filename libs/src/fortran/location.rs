//! `maxloc`, `minloc` and `findloc`, and `maxval` and `minval`, which are the value at such a place.

use core::cmp::Ordering::{self, Greater, Less};

use super::File;
use super::array::{Array, Line, Selection, lines_into};
use super::descriptor::Descriptor;
use super::element::{Element, Number, unsupported};
use super::type_info::{Category, Code, Type};

type Mask = Option<Descriptor>;

#[derive(Clone, Copy)]
enum Wanted {
    /// The element that stands in this order to the others.
    Extreme(Ordering),
    Equal(Descriptor),
}

/// `None` if either is a NaN.
fn compare(a: Element, b: Element) -> Option<Ordering> {
    match (a.code(), a.code().category()) {
        (Code::REAL_4, _) => f32::load(a).partial_cmp(&f32::load(b)),
        (Code::REAL_8, _) => f64::load(a).partial_cmp(&f64::load(b)),
        (_, Category::Integer) => Some(a.integer().cmp(&b.integer())),
        (_, Category::Character) => Some(a.compare_text(b)),
        _ => unsupported(),
    }
}

/// The position in `line` of the first extreme element, or the last. A NaN counts only if all are.
#[inline(never)]
fn find_extreme(selection: &Selection, line: Line, order: Ordering, back: bool) -> Option<usize> {
    let is_nan = |element: Element| {
        element.code().category() == Category::Real && f64::load(element).is_nan()
    };
    let best = selection.elements(line).reduce(|best, next| {
        let is_better = match compare(next.1, best.1) {
            Some(found) => found == order || back && found.is_eq(),
            None => is_nan(best.1) && (back || !is_nan(next.1)),
        };
        if is_better { next } else { best }
    });
    best.map(|(position, _)| position)
}

#[inline(never)]
fn find_equal(selection: &Selection, line: Line, value: Descriptor, back: bool) -> Option<usize> {
    let (value, mut found) = (Array::of(value).at(0), None);
    for (position, _) in selection
        .elements(line)
        .filter(|(_, element)| element.equals(value))
    {
        found = Some(position);
        if !back {
            break;
        }
    }
    found
}

#[inline(always)]
fn find(selection: &Selection, line: Line, wanted: Wanted, back: bool) -> Option<usize> {
    match wanted {
        Wanted::Extreme(order) => find_extreme(selection, line, order, back),
        Wanted::Equal(value) => find_equal(selection, line, value, back),
    }
}

/// Gives the subscripts, which count from 1, or zeros.
#[inline(never)]
fn locate(
    result: Descriptor,
    array: Descriptor,
    wanted: Wanted,
    kind: i32,
    mask: Mask,
    back: bool,
) {
    let mut number = find(
        &Selection::new(array, mask),
        Line::whole(array),
        wanted,
        back,
    );
    result.create(Type::integer(kind), |_| array.rank());
    for (dimension, place) in Array::of(result).elements().enumerate() {
        let extent = array.extent(dimension).max(1);
        place.set_integer(number.map_or(0, |number| number % extent + 1) as i64);
        number = number.map(|number| number / extent);
    }
}

#[inline(never)]
fn locate_along(
    result: Descriptor,
    array: Descriptor,
    wanted: Wanted,
    kind: i32,
    dim: i32,
    mask: Mask,
    back: bool,
) {
    let selection = Selection::new(array, mask);
    for (place, line) in lines_into(result, Type::integer(kind), array, dim) {
        let found = find(&selection, line, wanted, back);
        place.set_integer(found.map_or(0, |position| position + 1) as i64);
    }
}

/// Stores the extreme value in `place`. That of no elements is the type's opposite extreme.
#[inline(never)]
fn extreme_value(place: Element, selection: &Selection, line: Line, order: Ordering) {
    if let Some(position) = find_extreme(selection, line, order, false) {
        return place.assign(selection.array.at(line.number(position)));
    }
    let is_maximum = order == Greater;
    match (place.code(), place.code().category()) {
        (Code::REAL_4, _) => if is_maximum { f32::MIN } else { f32::MAX }.store(place),
        (Code::REAL_8, _) => if is_maximum { f64::MIN } else { f64::MAX }.store(place),
        (_, Category::Character) => place.fill_with(if is_maximum { 0 } else { 0xff }),
        (_, Category::Integer) => {
            let largest = i64::MAX >> (64 - 8 * place.bytes().min(8));
            place.set_integer(if is_maximum { !largest } else { largest });
        }
        _ => unsupported(),
    }
}

#[inline(never)]
fn extreme_values(result: Descriptor, array: Descriptor, dim: i32, mask: Mask, order: Ordering) {
    let selection = Selection::new(array, mask);
    for (place, line) in lines_into(result, array.element_type(), array, dim) {
        extreme_value(place, &selection, line, order);
    }
}

/// The entry points for the largest or the smallest element.
macro_rules! extremes {
    ($order:ident: $($value:ident $type:ty),*; $text:ident $values:ident; $($location:ident)*; $locations:ident) => {
        export! {
            $(fn $value(array: Descriptor, _: File, _: i32, _dim: i32, mask: Mask) -> $type {
                let mut value = <$type>::default();
                let place = Element::new((&raw mut value).cast(), array.element_type().code, size_of::<$type>());
                extreme_value(place, &Selection::new(array, mask), Line::whole(array), $order);
                value
            })*

            fn $text(result: Descriptor, array: Descriptor, _: File, _: i32, mask: Mask) {
                result.create(array.element_type(), |_| 1);
                extreme_value(Array::of(result).at(0), &Selection::new(array, mask), Line::whole(array), $order);
            }

            fn $values(result: Descriptor, array: Descriptor, dim: i32, _: File, _: i32, mask: Mask) {
                extreme_values(result, array, dim, mask, $order)
            }

            $(fn $location(result: Descriptor, array: Descriptor, kind: i32, _: File, _: i32, mask: Mask, back: bool) {
                locate(result, array, Wanted::Extreme($order), kind, mask, back)
            })*

            fn $locations(result: Descriptor, array: Descriptor, kind: i32, dim: i32, _: File, _: i32, mask: Mask, back: bool) {
                locate_along(result, array, Wanted::Extreme($order), kind, dim, mask, back)
            }
        }
    };
}

extremes! { Greater:
    _FortranAMaxvalInteger1 i8, _FortranAMaxvalInteger2 i16, _FortranAMaxvalInteger4 i32, _FortranAMaxvalInteger8 i64,
    _FortranAMaxvalReal4 f32, _FortranAMaxvalReal8 f64; _FortranAMaxvalCharacter _FortranAMaxvalDim;
    _FortranAMaxlocInteger1 _FortranAMaxlocInteger2 _FortranAMaxlocInteger4 _FortranAMaxlocInteger8
    _FortranAMaxlocReal4 _FortranAMaxlocReal8 _FortranAMaxlocCharacter; _FortranAMaxlocDim
}

extremes! { Less:
    _FortranAMinvalInteger1 i8, _FortranAMinvalInteger2 i16, _FortranAMinvalInteger4 i32, _FortranAMinvalInteger8 i64,
    _FortranAMinvalReal4 f32, _FortranAMinvalReal8 f64; _FortranAMinvalCharacter _FortranAMinvalDim;
    _FortranAMinlocInteger1 _FortranAMinlocInteger2 _FortranAMinlocInteger4 _FortranAMinlocInteger8
    _FortranAMinlocReal4 _FortranAMinlocReal8 _FortranAMinlocCharacter; _FortranAMinlocDim
}

export! {
    fn _FortranAFindloc(
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, _: File, _: i32, mask: Mask, back: bool,
    ) {
        locate(result, array, Wanted::Equal(value), kind, mask, back)
    }

    fn _FortranAFindlocDim(
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, dim: i32, _: File, _: i32, mask: Mask, back: bool,
    ) {
        locate_along(result, array, Wanted::Equal(value), kind, dim, mask, back)
    }
}
