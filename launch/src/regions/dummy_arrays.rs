//! Finds the arrays of assumed shape among a Fortran region's maps.
//!
//! flang maps the descriptor of such an array afresh for each region, in five parts. No kernel can
//! change it, and nothing else on the device leads to it. So only the elements need be mapped, if
//! the launch then gives the kernel a descriptor of them.

use alloc::vec::Vec;

use devicertl_abi::host::ArrayDescriptor;
use devicertl_abi::host::map_type::{
    ALWAYS, FROM, IMPLICIT, MEMBER_OF, PARAMETER, POINTER_AND_OBJECT, TO,
};

use crate::construct::{Construct, DummyArray, Map};

/// The whole descriptor, none of it, its bounds, its address, and the elements.
pub const PARTS: usize = 5;

/// An array, the index of its first part, and a map of its elements alone.
pub type Found = (DummyArray, usize, Map);

pub fn of(construct: &Construct) -> Vec<Found> {
    let parameters = construct.parameters();
    let array = |(parameter, index, whole): (usize, usize, Map)| {
        let elements = elements_of(construct, index, whole)?;
        let array = DummyArray {
            parameter,
            descriptor: whole.start,
            bytes: whole.bytes,
        };
        Some((array, index, elements))
    };
    parameters.filter_map(array).collect()
}

fn elements_of(construct: &Construct, index: usize, whole: Map) -> Option<Map> {
    const WORD: usize = size_of::<usize>();
    let sizes = size_of::<ArrayDescriptor>()..=ArrayDescriptor::MOST_BYTES;
    if whole.kind & !IMPLICIT != PARAMETER || !sizes.contains(&whole.bytes) || whole.has_mapper {
        return None;
    }
    let is_part =
        |map: &Map| (map.kind & MEMBER_OF) >> MEMBER_OF.trailing_zeros() == index as u64 + 1;
    let is_plain = |map: &Map| {
        let known = TO | FROM | ALWAYS | IMPLICIT | POINTER_AND_OBJECT | MEMBER_OF;
        is_part(map) && map.kind & !known == 0 && !map.has_mapper
    };
    let mut parts = construct.maps().skip(index + 1).take_while(is_plain);
    let start = whole.start;
    for range in [
        (start, 0),
        (start + WORD, whole.bytes - WORD),
        (start, WORD),
    ] {
        (parts.next()).filter(|it| (it.start, it.bytes) == range && !it.has(POINTER_AND_OBJECT))?;
    }
    let mut elements = parts.next().filter(|it| it.has(POINTER_AND_OBJECT))?;
    // SAFETY: the region copies these bytes from the host.
    let descriptor = unsafe { (start as *const ArrayDescriptor).read_unaligned() };
    let is_array = descriptor.is_unchangeable()
        && [whole.base, elements.base] == [start; 2]
        && elements.bytes != 0
        && construct.maps().filter(is_part).count() == PARTS - 1;
    elements.base = descriptor.base;
    elements.kind = elements.kind & !(POINTER_AND_OBJECT | MEMBER_OF) | PARAMETER;
    is_array.then_some(elements)
}
