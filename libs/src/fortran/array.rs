//! The elements of an array, numbered from 0 in array element order.

use core::ops::Range;

use super::descriptor::{Descriptor, Dimension};
use super::element::Element;
use super::type_info::Type;
use crate::stop::stop;

/// A view of an array's elements, or of a scalar.
#[derive(Clone, Copy)]
pub struct Array {
    base: *mut u8,
    count: usize,
    of: Type,
    /// The bytes from each element to the next, unless it is `scattered`.
    step: isize,
    scattered: Option<Descriptor>,
}

impl Array {
    /// The elements that `descriptor` has now. A scalar stands for each element of any array.
    #[inline(never)]
    pub fn of(descriptor: Descriptor) -> Self {
        let (base, count) = (descriptor.base(), descriptor.count());
        if base.is_null() && count > 0 {
            stop!("an allocatable is not allocated, or a pointer is not associated");
        }
        let of = descriptor.element_type();
        let (step, scattered) = match descriptor.rank() {
            0 => (0, None),
            1 => (descriptor.dimension(0).stride as isize, None),
            rank if descriptor.is_contiguous_in(rank) => (of.bytes as isize, None),
            _ => (0, Some(descriptor)),
        };
        Self {
            base,
            count,
            of,
            step,
            scattered,
        }
    }

    /// # Safety
    /// `base` has `count` elements of the type, as long as the result is used.
    pub unsafe fn contiguous(base: *mut u8, count: usize, of: Type) -> Self {
        let step = of.bytes as isize;
        Self {
            base,
            count,
            of,
            step,
            scattered: None,
        }
    }

    pub fn base(&self) -> *mut u8 {
        self.base
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn element_type(&self) -> Type {
        self.of
    }

    /// The bytes from each element to the next, if they are evenly spaced.
    pub fn step(&self) -> Option<isize> {
        self.scattered.is_none().then_some(self.step)
    }

    #[inline]
    pub fn at(&self, number: usize) -> Element {
        let is_scalar = self.count == 1 && self.step == 0;
        if number >= self.count && !is_scalar {
            not_conformable();
        }
        let offset = match self.scattered {
            None => number as isize * self.step,
            Some(descriptor) => scattered_offset(descriptor, number),
        };
        // SAFETY: the array has this element.
        unsafe {
            Element::new(
                self.base.wrapping_offset(offset),
                self.of.code,
                self.of.bytes,
            )
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> {
        (0..self.count).map(|number| self.at(number))
    }

    /// The addresses from its lowest byte to its highest.
    pub fn span(&self) -> Range<usize> {
        let mut span = self.base.addr()..self.base.addr() + self.of.bytes;
        let mut reach = |bytes: isize| {
            span.start = span.start.wrapping_add_signed(bytes.min(0));
            span.end = span.end.wrapping_add_signed(bytes.max(0));
        };
        match self.scattered {
            None => reach((self.count as isize - 1) * self.step),
            Some(descriptor) => descriptor
                .all_dimensions()
                .for_each(|it| reach(((it.extent - 1) * it.stride) as isize)),
        }
        span
    }
}

#[cold]
#[inline(never)]
pub fn not_conformable() -> ! {
    stop!("the arrays of a Fortran operation do not conform")
}

#[inline(never)]
fn scattered_offset(descriptor: Descriptor, mut number: usize) -> isize {
    let mut offset = 0;
    for Dimension { extent, stride, .. } in descriptor.all_dimensions() {
        let extent = extent.max(1) as usize;
        offset += (number % extent) as isize * stride as isize;
        number /= extent;
    }
    offset
}

/// The numbers of some evenly spaced elements.
#[derive(Clone, Copy)]
pub struct Line {
    first: usize,
    step: usize,
    pub count: usize,
}

impl Line {
    /// All of an array.
    pub fn whole(array: Descriptor) -> Self {
        Self {
            first: 0,
            step: 1,
            count: array.count(),
        }
    }

    /// The `number`th line along `dimension`, in the order of the array without that dimension.
    #[inline(never)]
    pub fn along(array: Descriptor, dimension: usize, number: usize) -> Self {
        let (step, count) = (array.count_in(dimension).max(1), array.extent(dimension));
        let first = number % step + number / step * step * count;
        Self { first, step, count }
    }

    /// The number in the array of the element at `position` in the line.
    pub fn number(self, position: usize) -> usize {
        self.first + position * self.step
    }
}

/// An array, and the optional `MASK=` that selects among its elements.
pub struct Selection {
    pub array: Array,
    mask: Option<Array>,
}

impl Selection {
    #[inline(never)]
    pub fn new(array: Descriptor, mask: Option<Descriptor>) -> Self {
        Self {
            array: Array::of(array),
            mask: mask.map(Array::of),
        }
    }

    /// The selected elements of `line`, each with its position in that.
    pub fn elements(&self, line: Line) -> impl Iterator<Item = (usize, Element)> {
        (0..line.count)
            .filter(move |&position| {
                self.mask
                    .as_ref()
                    .is_none_or(|mask| is_true_at(mask, line.number(position)))
            })
            .map(move |position| (position, self.array.at(line.number(position))))
    }
}

#[inline(never)]
pub fn is_true_at(mask: &Array, number: usize) -> bool {
    mask.at(number).is_true()
}

/// Allocates `result` with the shape of `array` less the dimension `dim`, which counts from 1. Gives
/// each of its elements, with the line that it stands for.
pub fn lines_into(
    result: Descriptor,
    of: Type,
    array: Descriptor,
    dim: i32,
) -> impl Iterator<Item = (Element, Line)> {
    #[inline(never)]
    fn create(result: Descriptor, of: Type, array: Descriptor, dimension: usize) -> Array {
        array.dimension(dimension);
        result.create(of, |index| {
            array.extent(index + usize::from(index >= dimension))
        });
        Array::of(result)
    }
    let dimension = (dim as usize).wrapping_sub(1);
    let result = create(result, of, array, dimension);
    (0..result.count).map(move |number| (result.at(number), Line::along(array, dimension, number)))
}
