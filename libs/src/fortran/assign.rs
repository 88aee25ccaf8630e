//! Assignment, copy-in and copy-out, and the lifetime of objects of derived types.

use super::array::Array;
use super::derived::{self, Action};
use super::descriptor::{ALLOCATABLE, Descriptor};
use super::transfer::{copy_bits, copy_values};
use super::type_info::{Genre, Type};
use super::{File, named};
use crate::stop::stop;
use crate::{bytes, runtime};

/// What a whole allocatable takes from the value that is assigned to it, besides its shape.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Length,
    Type,
}

fn has_shape_of(to: Descriptor, from: Descriptor) -> bool {
    let mut pairs = to.all_dimensions().zip(from.all_dimensions());
    pairs.all(|(to, from)| to.extent.max(0) == from.extent.max(0))
}

/// Whether `copy_bits` would overwrite an element before it had read it.
fn needs_staging(to: &Array, from: &Array) -> bool {
    let (target, source) = (to.span(), from.span());
    let is_parallel = to.step().is_some() && to.step() == from.step();
    target.start < source.end && source.start < target.end && !is_parallel
}

/// # Safety
/// `to` is a variable: it owns its components and, if it is allocatable, its memory.
#[inline(never)]
unsafe fn assign(to: Descriptor, from: Descriptor, takes: Takes, file: File, line: i32) {
    let (source, old_type) = (Array::of(from), to.element_type());
    let new_type = match takes {
        Takes::Type => source.element_type(),
        Takes::Length if old_type.is_character() => {
            old_type.with_bytes(source.element_type().bytes)
        }
        _ => old_type,
    };
    let is_unchanged = new_type.is_same_as(old_type) && new_type.bytes == old_type.bytes;
    let reallocates =
        to.is_allocatable() && !(to.is_allocated() && is_unchanged && has_shape_of(to, from));
    if from.rank() < to.rank() && to.is_allocatable() && !to.is_allocated() {
        stop!(
            "%s:%d: a scalar is assigned to an array that is not allocated",
            named(file),
            line
        );
    } else if !reallocates && from.rank() > 0 && to.count() != source.count() {
        stop!(
            "%s:%d: %u elements are assigned to an array of %u",
            named(file),
            line,
            source.count(),
            to.count()
        );
    }
    // SAFETY: the variable's old value is destroyed only after the new one has been copied.
    unsafe {
        if reallocates {
            let count = if to.is_allocated() { to.count() } else { 0 };
            let old = Array::contiguous(to.base(), count, old_type);
            to.set_type(new_type);
            to.set_shape_like(if from.rank() > 0 { from } else { to });
            to.allocate();
            let target = Array::of(to);
            copy_bits(&target, &source);
            derived::apply(Action::Assign, &target);
            derived::apply(Action::Finalise, &old);
            return runtime::free(old.base());
        }
        let target = Array::of(to);
        if old_type.derived.is_none_or(|of| of.is_plain()) && !needs_staging(&target, &source) {
            return copy_bits(&target, &source);
        }
        let block = bytes::allocate(target.count() * old_type.bytes);
        let staged = Array::contiguous(block, target.count(), old_type);
        copy_bits(&staged, &source);
        derived::apply(Action::Assign, &staged);
        derived::apply(Action::Finalise, &target);
        copy_bits(&target, &staged);
        runtime::free(block);
    }
}

/// Allocates `copy` with the type and the bounds of `original`, and copies the elements' bits.
#[inline(never)]
fn pack_into(copy: Descriptor, original: Descriptor) {
    copy.set_type(original.element_type());
    copy.set_shape_like(original);
    copy.allocate();
    copy_bits(&Array::of(copy), &Array::of(original));
}

/// Allocates the allocatable components of `clone` as those of `original` are, as `private` requires.
///
/// # Safety
/// Both have the same type and shape, and `clone` is initialised.
unsafe fn allocate_like(clone: &Array, original: &Array) {
    let mut pending = crate::list::List::new();
    pending.push((*clone, *original));
    while let Some((clone, original)) = pending.pop() {
        let components = clone
            .element_type()
            .derived
            .map_or(&[][..], |of| of.components());
        for (new, old) in clone.elements().zip(original.elements()) {
            for component in components {
                // SAFETY: both objects have the component, at its offset.
                unsafe {
                    let [new, old] =
                        [new, old].map(|object| object.address().add(component.offset));
                    match component.genre() {
                        Genre::Allocatable if Descriptor::at(old).is_allocated() => {
                            let (new, old) = (Descriptor::at(new), Descriptor::at(old));
                            new.associate(old);
                            new.allocate();
                            derived::apply(Action::Initialise, &Array::of(new));
                            pending.push((Array::of(new), Array::of(old)));
                        }
                        Genre::Data if component.derived.is_some_and(|of| !of.is_plain()) => {
                            let of = Type::of_derived(component.derived);
                            let [new, old] =
                                [new, old].map(|at| Array::contiguous(at, component.count(), of));
                            pending.push((new, old));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}

export! {
    fn _FortranAAssign(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Takes::Length, file, line)
    }

    fn _FortranAAssignExplicitLengthCharacter(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Takes::Nothing, file, line)
    }

    fn _FortranAAssignPolymorphic(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Takes::Type, file, line)
    }

    /// `to` is the compiler's own temporary, and holds nothing yet.
    fn _FortranAAssignTemporary(to: Descriptor, from: Descriptor, _: File, _: i32) {
        if to.is_allocatable() && !(to.is_allocated() && has_shape_of(to, from)) {
            runtime::free(to.base());
            to.set_type(from.element_type());
            to.set_shape_like(from);
            to.allocate();
        }
        copy_values(&Array::of(to), &Array::of(from));
    }

    /// The copy borrows the variable's components, and the copy-out gives them back.
    fn _FortranACopyInAssign(copy: *mut u8, variable: Descriptor, _: File, _: i32) {
        bytes::copy(copy, variable.address(), variable.size());
        Descriptor::at(copy).set_attribute(ALLOCATABLE);
        pack_into(Descriptor::at(copy), variable);
    }

    fn _FortranACopyOutAssign(variable: Option<Descriptor>, copy: Descriptor, _: File, _: i32) {
        if let Some(variable) = variable {
            copy_bits(&Array::of(variable), &Array::of(copy));
        }
        runtime::free(copy.base());
        copy.disassociate();
    }

    fn _FortranAShallowCopy(result: Descriptor, source: Descriptor, _: File, _: i32) { pack_into(result, source) }

    fn _FortranAShallowCopyDirect(result: Descriptor, source: Descriptor, _: File, _: i32) {
        copy_bits(&Array::of(result), &Array::of(source))
    }

    fn _FortranAInitialize(object: Descriptor, _: File, _: i32) { derived::apply(Action::Initialise, &Array::of(object)) }

    fn _FortranAInitializeClone(clone: Descriptor, original: Descriptor, _: File, _: i32) {
        allocate_like(&Array::of(clone), &Array::of(original))
    }

    fn _FortranADestroy(object: Descriptor) {
        if object.is_allocated() {
            derived::apply(Action::Finalise, &Array::of(object));
        }
    }

    fn _FortranADestroyWithoutFinalization(object: Descriptor) {
        if object.is_allocated() {
            derived::apply(Action::Destroy, &Array::of(object));
        }
    }

    /// Nothing is to be done unless there is a final subroutine, which stops the kernel.
    fn _FortranAFinalize(object: Descriptor, file: File, line: i32) {
        if object.element_type().derived.is_some_and(|of| of.has_final_subroutine()) {
            stop!("%s:%d: the Fortran runtime of a device cannot call final subroutines", named(file), line);
        }
    }
}
