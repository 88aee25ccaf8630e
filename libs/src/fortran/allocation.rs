//! `allocate`, `deallocate`, `move_alloc` and pointer assignment.

use core::ffi::{CStr, c_void};

use super::array::Array;
use super::derived::{self, Action};
use super::descriptor::{ALLOCATABLE, Descriptor, Dimension, POINTER};
use super::element::Element;
use super::transfer::copy_values;
use super::type_info::{Category, DerivedType, Type};
use super::{File, named};
use crate::bytes;
use crate::stop::stop;

/// A derived type, or none for `class(*)`.
type Declared = Option<&'static DerivedType>;

/// The values are those that `STAT=` gets on the host.
#[derive(Clone, Copy)]
enum Failure {
    NotAllocated = 11,
    AlreadyAllocated = 12,
    NoMemory = 19,
    SameAllocatable = 109,
}

impl Failure {
    fn text(self) -> &'static CStr {
        match self {
            Self::NotAllocated => c"the object is not allocated",
            Self::AlreadyAllocated => c"the object is already allocated",
            Self::NoMemory => c"no device memory is left. Link with a larger --heap-size",
            Self::SameAllocatable => c"MOVE_ALLOC is given the same allocatable twice",
        }
    }
}

/// Gives the value for `STAT=` and fills `ERRMSG=`. Without `STAT=`, a failure stops the kernel.
#[inline(never)]
fn status(
    outcome: Result<(), Failure>,
    has_stat: bool,
    message: Option<Descriptor>,
    file: File,
    line: i32,
) -> i32 {
    let Err(failure) = outcome else { return 0 };
    let text = failure.text();
    if !has_stat {
        stop!("%s:%d: %s", named(file), line, text.as_ptr());
    }
    if let Some(message) = message.filter(|message| message.is_allocated()) {
        // SAFETY: the text is a constant of that length.
        let text = unsafe { Element::text(text.as_ptr().cast(), text.count_bytes(), 1) };
        Array::of(message).at(0).assign(text);
    }
    failure as i32
}

#[inline(never)]
fn allocate(object: Descriptor, source: Option<Descriptor>) -> Result<(), Failure> {
    if object.is_allocatable() && object.is_allocated() {
        return Err(Failure::AlreadyAllocated);
    }
    object.try_allocate().map_err(|_| Failure::NoMemory)?;
    match source {
        Some(source) => copy_values(&Array::of(object), &Array::of(source)),
        // SAFETY: the memory is new.
        None => unsafe { derived::apply(Action::Initialise, &Array::of(object)) },
    }
    Ok(())
}

/// # Safety
/// If it is allocated, `allocate` did that.
unsafe fn deallocate(object: Descriptor, declared: Option<Declared>) -> Result<(), Failure> {
    if !object.is_allocated() {
        return Err(Failure::NotAllocated);
    }
    // SAFETY: the caller vouches for it.
    unsafe { derived::deallocate(object, Action::Finalise) };
    if let Some(declared) = declared {
        object.set_type(Type::of_derived(declared));
    }
    Ok(())
}

fn set_bounds(object: Descriptor, dimension: i32, lower: i64, upper: i64) {
    let extent = (upper - lower + 1).max(0);
    object.set_dimension(
        dimension as usize,
        Dimension {
            lower,
            extent,
            stride: 0,
        },
    );
}

fn apply_mold(object: Descriptor, mold: Descriptor) {
    object.set_type(mold.element_type());
    if mold.rank() > 0 {
        object.set_shape_like(mold);
    }
}

fn characters(length: i64, kind: i32) -> Type {
    let one = Type::intrinsic(Category::Character, kind as usize);
    one.with_bytes(one.bytes * length.max(0) as usize)
}

fn intrinsic(category: i32, kind: i32) -> Type {
    Type::intrinsic(Category::numbered(category), kind as usize)
}

/// An `allocate` of what is already allocated must leave that as it is, and fail.
fn prepare(object: Descriptor, change: impl FnOnce()) {
    if !object.is_allocated() {
        change();
    }
}

/// # Safety
/// The target has as many elements as the bounds ask for, and they are evenly spaced.
unsafe fn remap(pointer: Descriptor, of: Type, target: Descriptor, bounds: Descriptor) {
    let (base, bounds) = (target.base(), Array::of(bounds));
    let mut stride = match target.rank() {
        1 => target.dimension(0).stride,
        _ => target.element_type().bytes as i64,
    };
    pointer.set_type(of);
    for index in 0..pointer.rank() {
        let [lower, upper] = [0, 1].map(|which| bounds.at(2 * index + which).integer());
        let extent = (upper - lower + 1).max(0);
        pointer.set_dimension(
            index,
            Dimension {
                lower,
                extent,
                stride,
            },
        );
        stride *= extent;
    }
    // SAFETY: the caller vouches for the target.
    unsafe { pointer.set_base(base) };
}

export! {
    fn _FortranAAllocatableInitIntrinsicForAllocate(object: Descriptor, category: i32, kind: i32, _rank: i32, _corank: i32) {
        prepare(object, || object.set_type(intrinsic(category, kind)))
    }
    fn _FortranAAllocatableInitCharacterForAllocate(object: Descriptor, length: i64, kind: i32, _rank: i32, _corank: i32) {
        prepare(object, || object.set_type(characters(length, kind)))
    }
    fn _FortranAAllocatableInitDerivedForAllocate(object: Descriptor, of: Declared, _rank: i32, _corank: i32) {
        prepare(object, || object.set_type(Type::of_derived(of)))
    }
    fn _FortranAAllocatableInitDerived(room: *mut u8, of: Declared, rank: i32, _corank: i32) {
        Descriptor::establish(room, Type::of_derived(of), rank as u8, ALLOCATABLE);
    }
    fn _FortranAAllocatableSetBounds(object: Descriptor, dimension: i32, lower: i64, upper: i64) {
        prepare(object, || set_bounds(object, dimension, lower, upper))
    }
    fn _FortranAAllocatableApplyMold(object: Descriptor, mold: Descriptor, _rank: i32) {
        prepare(object, || apply_mold(object, mold))
    }

    fn _FortranAAllocatableAllocate(
        object: Descriptor, _stream: *const i64, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
        _copy: *const c_void,
    ) -> i32 {
        status(allocate(object, None), has_stat, message, file, line)
    }
    fn _FortranAAllocatableAllocateSource(
        object: Descriptor, source: Descriptor, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
    ) -> i32 {
        status(allocate(object, Some(source)), has_stat, message, file, line)
    }
    fn _FortranAAllocatableDeallocate(object: Descriptor, has_stat: bool, message: Option<Descriptor>, file: File, line: i32) -> i32 {
        status(deallocate(object, None), has_stat, message, file, line)
    }
    fn _FortranAAllocatableDeallocatePolymorphic(
        object: Descriptor, declared: Declared, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
    ) -> i32 {
        status(deallocate(object, Some(declared)), has_stat, message, file, line)
    }

    /// `declared` is the type of `from`, if that is polymorphic.
    fn _FortranAMoveAlloc(
        to: Descriptor, from: Descriptor, declared: Declared, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
    ) -> i32 {
        if to.is_allocated() && to.base() == from.base() {
            return status(Err(Failure::SameAllocatable), has_stat, message, file, line);
        }
        _ = deallocate(to, None);
        if from.is_allocated() {
            to.associate(from);
            from.set_type(declared.map_or(from.element_type(), |_| Type::of_derived(declared)));
        }
        0
    }

    fn _FortranAPointerNullifyIntrinsic(pointer: Descriptor, category: i32, kind: i32, _rank: i32, _corank: i32) {
        pointer.set_type(intrinsic(category, kind))
    }
    fn _FortranAPointerNullifyCharacter(pointer: Descriptor, length: i64, kind: i32, _rank: i32, _corank: i32) {
        pointer.set_type(characters(length, kind))
    }
    fn _FortranAPointerNullifyDerived(room: *mut u8, of: Declared, rank: i32, _corank: i32) {
        Descriptor::establish(room, Type::of_derived(of), rank as u8, POINTER);
    }
    fn _FortranAPointerSetBounds(pointer: Descriptor, dimension: i32, lower: i64, upper: i64) {
        set_bounds(pointer, dimension, lower, upper)
    }
    fn _FortranAPointerApplyMold(pointer: Descriptor, mold: Descriptor, _rank: i32) { apply_mold(pointer, mold) }

    fn _FortranAPointerAllocate(
        pointer: Descriptor, has_stat: bool, message: Option<Descriptor>, file: File, line: i32, _copy: *const c_void,
    ) -> i32 {
        status(allocate(pointer, None), has_stat, message, file, line)
    }
    fn _FortranAPointerAllocateSource(
        pointer: Descriptor, source: Descriptor, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
    ) -> i32 {
        status(allocate(pointer, Some(source)), has_stat, message, file, line)
    }
    fn _FortranAPointerDeallocate(pointer: Descriptor, has_stat: bool, message: Option<Descriptor>, file: File, line: i32) -> i32 {
        status(deallocate(pointer, None), has_stat, message, file, line)
    }
    fn _FortranAPointerDeallocatePolymorphic(
        pointer: Descriptor, declared: Declared, has_stat: bool, message: Option<Descriptor>, file: File, line: i32,
    ) -> i32 {
        status(deallocate(pointer, Some(declared)), has_stat, message, file, line)
    }

    fn _FortranAPointerAssociateScalar(pointer: Descriptor, target: *mut u8) { pointer.set_base(target) }

    /// A polymorphic pointer may not have been given a value before.
    fn _FortranAPointerAssociate(room: *mut u8, target: Descriptor) {
        let pointer = Descriptor::at(room);
        if target.element_type().code.category() == Category::Derived {
            bytes::copy(room, target.address(), target.size());
            pointer.set_attribute(POINTER);
        } else {
            pointer.associate(target);
        }
    }
    fn _FortranAPointerAssociateLowerBounds(room: *mut u8, target: Descriptor, bounds: Descriptor) {
        _FortranAPointerAssociate(room, target);
        Descriptor::at(room).set_lower_bounds(|index| Array::of(bounds).at(index).integer());
    }
    fn _FortranAPointerAssociateRemapping(pointer: Descriptor, target: Descriptor, bounds: Descriptor, _: File, _: i32) {
        remap(pointer, target.element_type(), target, bounds)
    }
    fn _FortranAPointerAssociateRemappingMonomorphic(pointer: Descriptor, target: Descriptor, bounds: Descriptor, _: File, _: i32) {
        remap(pointer, pointer.element_type(), target, bounds)
    }
}
