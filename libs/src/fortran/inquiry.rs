//! Questions about a descriptor: bounds, contiguity, association and dynamic type.

use super::File;
use super::array::Array;
use super::descriptor::{Descriptor, Dimension};
use super::type_info::{Code, DerivedType, Type};
use crate::bytes;

fn lower_bound(dimension: Dimension) -> i64 {
    if dimension.extent == 0 {
        1
    } else {
        dimension.lower
    }
}

/// # Safety
/// `result` has an integer of `kind` for each dimension.
unsafe fn list(result: *mut u8, array: Descriptor, kind: i32, item: impl Fn(Dimension) -> i64) {
    // SAFETY: the caller vouches for it.
    let result = unsafe { Array::contiguous(result, array.rank(), Type::integer(kind)) };
    for (place, dimension) in result.elements().zip(array.all_dimensions()) {
        place.set_integer(item(dimension));
    }
}

fn extends(object: Descriptor, ancestor: &DerivedType) -> bool {
    let of = object.element_type().derived;
    of.is_some_and(|of| of.extends(ancestor))
}

export! {
    fn _FortranASize(array: Descriptor, _: File, _: i32) -> i64 { array.all_dimensions().map(|it| it.extent).product() }
    fn _FortranASizeDim(array: Descriptor, dim: i32, _: File, _: i32) -> i64 { array.dimension((dim - 1) as usize).extent }
    fn _FortranALboundDim(array: Descriptor, dim: i32, _: File, _: i32) -> i64 { lower_bound(array.dimension((dim - 1) as usize)) }
    fn _FortranAShape(result: *mut u8, array: Descriptor, kind: i32, _: File, _: i32) { list(result, array, kind, |it| it.extent) }
    fn _FortranALbound(result: *mut u8, array: Descriptor, kind: i32, _: File, _: i32) { list(result, array, kind, lower_bound) }
    fn _FortranAUbound(result: *mut u8, array: Descriptor, kind: i32, _: File, _: i32) {
        list(result, array, kind, |it| lower_bound(it) + it.extent - 1)
    }

    fn _FortranAIsContiguous(array: Descriptor) -> bool { array.is_contiguous_in(usize::MAX) }
    fn _FortranAIsContiguousUpTo(array: Descriptor, dimensions: i32) -> bool { array.is_contiguous_in(dimensions as usize) }
    fn _FortranAIsAssumedSize(array: Descriptor) -> bool { array.all_dimensions().last().is_some_and(|it| it.extent == -1) }

    fn _FortranAPointerIsAssociated(pointer: Descriptor) -> bool { pointer.is_allocated() }
    fn _FortranAPointerIsAssociatedWith(pointer: Descriptor, target: Option<Descriptor>) -> bool {
        let same = |(a, b): (Dimension, Dimension)| a.extent == b.extent && (a.extent == 1 || a.stride == b.stride);
        let is_target = |target: Descriptor| {
            let of = target.element_type();
            (pointer.base(), pointer.rank(), pointer.element_type().bytes) == (target.base(), target.rank(), of.bytes)
                && target.count() > 0
                && (of.bytes > 0 || of.code == Code::DERIVED)
                && pointer.all_dimensions().zip(target.all_dimensions()).all(same)
        };
        pointer.is_allocated() && target.is_none_or(is_target)
    }

    fn _FortranAClassIs(object: Descriptor, ancestor: &'static DerivedType) -> bool { extends(object, ancestor) }
    fn _FortranASameTypeAs(a: Descriptor, b: Descriptor) -> bool {
        a.element_type().code != Code::OTHER && a.element_type().is_same_as(b.element_type())
    }
    fn _FortranAExtendsTypeOf(object: Descriptor, mold: Descriptor) -> bool {
        match mold.element_type() {
            Type { derived: Some(ancestor), .. } => extends(object, ancestor),
            Type { code, .. } => matches!(code, Code::OTHER | Code::DERIVED) || code == object.element_type().code,
        }
    }

    /// For an assumed-rank argument. `lower_bounds` is 0 to keep them, 1 for ones and 2 for zeros.
    fn _FortranACopyAndUpdateDescriptor(
        room: *mut u8, from: Descriptor, new_type: Option<&'static DerivedType>, attribute: u8, lower_bounds: i32,
    ) {
        bytes::copy(room, from.address(), from.size());
        let copy = Descriptor::at(room);
        if new_type.is_some() {
            copy.set_type(Type::of_derived(new_type));
            copy.set_base(from.base());
        }
        copy.set_attribute(attribute);
        if lower_bounds != 0 {
            copy.set_lower_bounds(|_| (lower_bounds == 1).into());
        }
    }
}
