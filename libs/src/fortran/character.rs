//! The intrinsic functions on character strings, of any kind.

use super::File;
use super::array::Array;
use super::descriptor::Descriptor;
use super::element::Element;
use super::type_info::Type;

const BLANK: u32 = b' ' as u32;

fn trimmed_length(text: Element) -> usize {
    let last = (0..text.length()).rfind(|&at| text.character(at) != BLANK);
    last.map_or(0, |at| at + 1)
}

#[derive(Clone, Copy, PartialEq)]
enum Search {
    Index,
    Scan,
    Verify,
}

/// A position that counts from 1, or 0.
#[inline(never)]
fn search(kind: Search, text: Element, other: Element, back: bool) -> usize {
    let places = match kind {
        Search::Index => (text.length() + 1).saturating_sub(other.length()),
        _ => text.length(),
    };
    let is_match = |&at: &usize| {
        let mut others = (0..other.length()).map(|index| (index, other.character(index)));
        match kind {
            Search::Index => others.all(|(index, it)| it == text.character(at + index)),
            _ => others.any(|(_, it)| it == text.character(at)) == (kind == Search::Scan),
        }
    };
    let mut places = (0..places).map(|step| if back { places - 1 - step } else { step });
    places.find(is_match).map_or(0, |at| at + 1)
}

/// flang calls this form where `BACK=` is an optional argument of the caller.
#[inline(never)]
fn search_each(
    result: Descriptor,
    kind: Search,
    arguments: [Descriptor; 2],
    back: Option<Descriptor>,
    result_kind: i32,
) {
    let shaped = arguments.into_iter().chain(back).find(|it| it.rank() > 0);
    result.create(Type::integer(result_kind), |index| {
        shaped.map_or(1, |it| it.extent(index))
    });
    for (number, place) in Array::of(result).elements().enumerate() {
        let [text, other] = arguments.map(|argument| Array::of(argument).at(number));
        let back = back.is_some_and(|back| Array::of(back).at(number).is_true());
        place.set_integer(search(kind, text, other, back) as i64);
    }
}

#[inline(never)]
fn adjust(result: Descriptor, strings: Descriptor, to_the_right: bool) {
    result.create(strings.element_type(), |index| strings.extent(index));
    for (place, text) in Array::of(result)
        .elements()
        .zip(Array::of(strings).elements())
    {
        let (length, blanks) = (text.length(), |&at: &usize| text.character(at) == BLANK);
        let (from, to) = match to_the_right {
            true => (0, length - trimmed_length(text)),
            false => ((0..length).take_while(blanks).count(), 0),
        };
        place.substring(0, to).fill_with(b' ');
        place
            .substring(to, length)
            .assign(text.substring(from, length));
    }
}

/// Allocates a string of `copies` times `text`.
#[inline(never)]
fn repeat(result: Descriptor, of: Type, text: Element, copies: usize) {
    result.create(of.with_bytes(text.bytes().saturating_mul(copies)), |_| 1);
    let (place, length) = (Array::of(result).at(0), text.length());
    (0..copies).for_each(|copy| place.substring(copy * length, length).assign(text));
}

/// The entry points that take addresses and lengths, for each kind.
macro_rules! kinds {
    ($($kind:literal: $compare:ident $trim:ident $($search:ident $how:ident)*;)*) => {$(
        export! {
            fn $compare(x: *const u8, y: *const u8, x_length: usize, y_length: usize) -> i32 {
                Element::text(x, x_length, $kind).compare_text(Element::text(y, y_length, $kind)) as i32
            }

            fn $trim(text: *const u8, length: usize) -> usize { trimmed_length(Element::text(text, length, $kind)) }

            $(fn $search(text: *const u8, length: usize, other: *const u8, other_length: usize, back: bool) -> usize {
                search(Search::$how, Element::text(text, length, $kind), Element::text(other, other_length, $kind), back)
            })*
        }
    )*};
}

kinds! {
    1: _FortranACharacterCompareScalar1 _FortranALenTrim1 _FortranAIndex1 Index _FortranAScan1 Scan _FortranAVerify1 Verify;
    2: _FortranACharacterCompareScalar2 _FortranALenTrim2 _FortranAIndex2 Index _FortranAScan2 Scan _FortranAVerify2 Verify;
    4: _FortranACharacterCompareScalar4 _FortranALenTrim4 _FortranAIndex4 Index _FortranAScan4 Scan _FortranAVerify4 Verify;
}

export! {
    fn _FortranAIndex(result: Descriptor, text: Descriptor, part: Descriptor, back: Option<Descriptor>, kind: i32, _: File, _: i32) {
        search_each(result, Search::Index, [text, part], back, kind)
    }
    fn _FortranAScan(result: Descriptor, text: Descriptor, set: Descriptor, back: Option<Descriptor>, kind: i32, _: File, _: i32) {
        search_each(result, Search::Scan, [text, set], back, kind)
    }
    fn _FortranAVerify(result: Descriptor, text: Descriptor, set: Descriptor, back: Option<Descriptor>, kind: i32, _: File, _: i32) {
        search_each(result, Search::Verify, [text, set], back, kind)
    }

    fn _FortranAAdjustl(result: Descriptor, strings: Descriptor, _: File, _: i32) { adjust(result, strings, false) }
    fn _FortranAAdjustr(result: Descriptor, strings: Descriptor, _: File, _: i32) { adjust(result, strings, true) }

    fn _FortranATrim(result: Descriptor, string: Descriptor, _: File, _: i32) {
        let text = Array::of(string).at(0);
        repeat(result, string.element_type(), text.substring(0, trimmed_length(text)), 1)
    }
    fn _FortranARepeat(result: Descriptor, string: Descriptor, copies: i64, _: File, _: i32) {
        repeat(result, string.element_type(), Array::of(string).at(0), copies.max(0) as usize)
    }
}
