//! Finds the arrays of assumed shape among a Fortran region's maps.
//!
//! flang maps the descriptor of such an array afresh for each region, in several parts. No kernel can
//! change it, and nothing else on the device leads to it. So only the elements need be mapped, if
//! the launch then gives the kernel a descriptor of them.

use alloc::vec::Vec;

use devicertl_abi::Release;
use devicertl_abi::host::ArrayDescriptor;
use devicertl_abi::host::map_type::{
    ALWAYS, ATTACH, FROM, IMPLICIT, MEMBER_OF, PARAMETER, POINTER_AND_OBJECT, TO,
};

use crate::construct::{Construct, DummyArray, Map};

/// An array among a region's maps.
pub struct Found {
    pub array: DummyArray,
    /// The indices of its maps, of which the first is the kernel's parameter.
    pub parts: Vec<usize>,
    /// A map of its elements alone.
    pub elements: Map,
}

pub fn of(construct: &Construct) -> Vec<Found> {
    let parameters = construct.parameters();
    let array = |(parameter, index, whole): (usize, usize, Map)| {
        let sizes = size_of::<ArrayDescriptor>()..=ArrayDescriptor::MOST_BYTES;
        if whole.kind & !IMPLICIT != PARAMETER || !sizes.contains(&whole.bytes) || whole.has_mapper
        {
            return None;
        }
        let (parts, mut elements) = match construct.release()? {
            Release::Llvm22 => as_members(construct, index, whole)?,
            Release::Llvm23 => as_attached(construct, index, whole)?,
        };
        // SAFETY: the region copies these bytes from the host.
        let descriptor = unsafe { (whole.start as *const ArrayDescriptor).read_unaligned() };
        (descriptor.is_unchangeable() && whole.base == whole.start && elements.bytes != 0)
            .then_some(())?;
        elements.base = descriptor.base;
        elements.kind = elements.kind & !(POINTER_AND_OBJECT | MEMBER_OF) | PARAMETER;
        let array = DummyArray {
            parameter,
            descriptor: whole.start,
            bytes: whole.bytes,
        };
        Some(Found {
            array,
            parts,
            elements,
        })
    };
    parameters.filter_map(array).collect()
}

fn is_member(map: &Map, of: usize) -> bool {
    (map.kind & MEMBER_OF) >> MEMBER_OF.trailing_zeros() == of as u64 + 1
}

/// Whether the map has no bits but those of a plain copy, and `others`.
fn is_plain(map: &Map, others: u64) -> bool {
    map.kind & !(TO | FROM | ALWAYS | IMPLICIT | others) == 0 && !map.has_mapper
}

/// flang 22 maps the whole descriptor, none of it, its bounds, its address, and the elements.
fn as_members(construct: &Construct, index: usize, whole: Map) -> Option<(Vec<usize>, Map)> {
    const WORD: usize = size_of::<usize>();
    const PARTS: usize = 5;
    let is_part = |map: &Map| is_member(map, index);
    let parts = construct.maps().skip(index + 1);
    let mut parts =
        parts.take_while(|it| is_part(it) && is_plain(it, POINTER_AND_OBJECT | MEMBER_OF));
    let start = whole.start;
    for range in [
        (start, 0),
        (start + WORD, whole.bytes - WORD),
        (start, WORD),
    ] {
        (parts.next()).filter(|it| (it.start, it.bytes) == range && !it.has(POINTER_AND_OBJECT))?;
    }
    let elements = parts.next().filter(|it| it.has(POINTER_AND_OBJECT))?;
    let is_all = elements.base == start && construct.maps().filter(is_part).count() == PARTS - 1;
    is_all.then(|| ((index..index + PARTS).collect(), elements))
}

/// flang 23 maps the whole descriptor twice and then the elements, and attaches those further on.
fn as_attached(construct: &Construct, index: usize, whole: Map) -> Option<(Vec<usize>, Map)> {
    let mut parts = construct.maps().skip(index + 1);
    let (copy, elements) = (parts.next()?, parts.next()?);
    let attaches =
        |map: Map| map.kind == ATTACH && map.base == whole.start && map.start == elements.start;
    let attachment = construct.maps().position(attaches)?;
    let is_all = (copy.start, copy.bytes) == (whole.start, whole.bytes)
        && is_member(&copy, index)
        && is_plain(&copy, MEMBER_OF)
        && is_plain(&elements, 0)
        && construct.maps().filter(|it| is_member(it, index)).count() == 1;
    is_all.then(|| ([index, index + 1, index + 2, attachment].into(), elements))
}
