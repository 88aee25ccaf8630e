//! Default initialisation, deep copies and destruction of objects of derived types.
//!
//! Components nest to any depth, so what is still to be visited waits in a list on the heap.

use super::array::Array;
use super::descriptor::{ALLOCATABLE, Descriptor, POINTER};
use super::type_info::{Component, DerivedType, Genre};
use crate::list::List;
use crate::stop::stop;
use crate::{bytes, runtime};

/// What to do to each object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Give it its type's default value.
    Initialise,
    /// It is a copy of another's bits: give it allocatable components of its own.
    Duplicate,
    /// The same in an assignment statement, where components may have defined assignments.
    Assign,
    /// Deallocate its allocatable components.
    Destroy,
    /// The same, where Fortran also calls final subroutines.
    Finalise,
}

impl Action {
    fn concerns(self, of: &DerivedType) -> bool {
        match self {
            Self::Initialise => !of.needs_no_initialisation,
            _ => !of.is_plain(),
        }
    }
}

#[derive(Clone, Copy)]
enum Job {
    /// Visit so many contiguous objects.
    Visit(*mut u8, usize, &'static DerivedType),
    /// Free a block. The list is a stack, so the objects in the block have been visited by then.
    Free(*mut u8),
}

struct Walk {
    action: Action,
    jobs: List<Job>,
}

/// Does `action` to each element of `array`, and to its components.
///
/// # Safety
/// Unless they are to be initialised, the elements are whole objects. What is destroyed owns its
/// components, and is not used again before it is assigned.
#[inline]
pub unsafe fn apply(action: Action, array: &Array) {
    if let Some(of) = array
        .element_type()
        .derived
        .filter(|of| action.concerns(of))
    {
        // SAFETY: the same contract.
        unsafe { walk(action, array, of) }
    }
}

#[cold]
#[inline(never)]
unsafe fn walk(action: Action, array: &Array, of: &'static DerivedType) {
    let mut walk = Walk {
        action,
        jobs: List::new(),
    };
    for element in array.elements() {
        let mut next = Some(Job::Visit(element.address(), 1, of));
        while let Some(job) = next {
            // SAFETY: a job names objects of the array or its components, or a block that they own.
            unsafe {
                match job {
                    Job::Free(block) => runtime::free(block),
                    Job::Visit(first, count, of) => {
                        walk.visit_later(first.add(of.bytes), count - 1, Some(of));
                        walk.visit(first, of);
                    }
                }
            }
            next = walk.jobs.pop();
        }
    }
}

impl Walk {
    #[inline(never)]
    fn visit_later(&mut self, first: *mut u8, count: usize, of: Option<&'static DerivedType>) {
        if let Some(of) = of.filter(|of| count > 0 && self.action.concerns(of)) {
            self.jobs.push(Job::Visit(first, count, of));
        }
    }

    /// # Safety
    /// As for [`apply`], of one object.
    unsafe fn visit(&mut self, object: *mut u8, of: &DerivedType) {
        if self.action == Action::Finalise && of.has_final_subroutine() {
            stop!("the Fortran runtime of a device cannot call final subroutines");
        }
        // SAFETY: the object has its type's components, at their offsets.
        unsafe {
            for component in of.components() {
                let place = object.add(component.offset);
                match (self.action, component.genre()) {
                    (Action::Initialise, _) => self.initialise(place, component),
                    (_, Genre::Pointer) => {}
                    (Action::Assign, _)
                        if component
                            .derived
                            .is_some_and(DerivedType::defines_assignment) =>
                    {
                        stop!(
                            "the Fortran runtime of a device cannot call a component's defined assignment"
                        )
                    }
                    (_, Genre::Data) => {
                        self.visit_later(place, component.count(), component.derived)
                    }
                    (_, Genre::Allocatable) => self.visit_allocatable(Descriptor::at(place)),
                }
            }
            if self.action == Action::Initialise {
                for pointer in of.procedure_pointers() {
                    *object.add(pointer.offset).cast() = pointer.initial;
                }
            }
        }
    }

    /// # Safety
    /// `place` is that of the component.
    unsafe fn initialise(&mut self, place: *mut u8, component: &Component) {
        let (of, genre) = (component.declared_type(), component.genre());
        let attribute = if genre == Genre::Pointer {
            POINTER
        } else {
            ALLOCATABLE
        };
        // SAFETY: the place has room for the component, and its initial value has the same size.
        unsafe {
            let bytes = match genre {
                Genre::Data => of.bytes * component.count(),
                _ => Descriptor::establish(place, of, component.rank, attribute).size(),
            };
            if !component.initial.is_null() && genre != Genre::Allocatable {
                bytes::copy(place, component.initial, bytes);
            } else if genre == Genre::Data {
                self.visit_later(place, component.count(), component.derived);
            }
        }
    }

    /// # Safety
    /// As for [`apply`], of the object that has this component.
    unsafe fn visit_allocatable(&mut self, component: Descriptor) {
        let (mut block, count, of) = (
            component.base(),
            component.count(),
            component.element_type(),
        );
        if block.is_null() {
            return;
        } else if let Action::Duplicate | Action::Assign = self.action {
            component.allocate();
            // SAFETY: both blocks hold the component's elements.
            unsafe { bytes::copy(component.base(), block, count * of.bytes) };
            block = component.base();
        } else {
            component.disassociate();
            self.jobs.push(Job::Free(block));
        }
        self.visit_later(block, count, of.derived);
    }
}

/// Destroys an allocatable or a pointer's target, and frees its memory.
///
/// # Safety
/// It is allocated, by `malloc`, and owns its memory and its components.
#[inline(never)]
pub unsafe fn deallocate(object: Descriptor, action: Action) {
    // SAFETY: the caller vouches for it.
    unsafe {
        apply(action, &Array::of(object));
        runtime::free(object.base());
    }
    object.disassociate();
}
