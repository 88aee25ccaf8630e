//! Buffers that are indexed by `[x, y]` or `[x, y, z]`. Neighbours along x are neighbours in memory.

use core::marker::PhantomData;
use core::ops::Index;
use core::ptr::dangling;

use crate::abi::{Packing, Parameter, Words};
use crate::{Element, grid};

#[inline]
fn is_within<const D: usize>(place: [usize; D], extent: [usize; D]) -> bool {
    (0..D).all(|axis| place[axis] < extent[axis])
}

#[inline]
fn offset<const D: usize>(place: [usize; D], extent: [usize; D]) -> usize {
    (0..D)
        .rev()
        .fold(0, |outer, axis| outer * extent[axis] + place[axis])
}

/// A kernel parameter: a buffer of `D` dimensions, in which every thread may read any element.
///
/// ```
/// # use devicertl_kernel::prelude::*;
/// #[kernel]
/// fn transpose(from: View<f32>, to: PartitionedView<f32>) {
///     for ([x, y], element) in to {
///         *element = from[[y, x]];
///     }
/// }
/// ```
///
/// It cannot be written:
///
/// ```compile_fail,E0594
/// # use devicertl_kernel::prelude::*;
/// #[kernel]
/// fn race(mut view: View<f32>) {
///     view[[0, 0]] = 1.0;
/// }
/// ```
#[derive(Clone, Copy)]
pub struct View<'a, T, const D: usize = 2> {
    start: *const T,
    extent: [usize; D],
    buffer: PhantomData<&'a [T]>,
}

impl<'a, T: Element, const D: usize> Parameter<'a> for View<'a, T, D> {
    const PACKING: Packing = Packing::of::<T>("view", 1, D as u64).read_only();

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host lent a buffer of this extent, which nothing writes during the launch.
        unsafe {
            Self {
                start: words.take(),
                extent: words.take(),
                buffer: PhantomData,
            }
        }
    }
}

impl<'a, T, const D: usize> View<'a, T, D> {
    /// The number of elements along each axis.
    pub fn extent(&self) -> [usize; D] {
        self.extent
    }

    /// The element at `place`, unless that is outside.
    #[inline]
    pub fn get(&self, place: [usize; D]) -> Option<&'a T> {
        // SAFETY: the place is within the buffer.
        is_within(place, self.extent)
            .then(|| unsafe { &*self.start.add(offset(place, self.extent)) })
    }
}

impl<T, const D: usize> Index<[usize; D]> for View<'_, T, D> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, place: [usize; D]) -> &T {
        for (index, length) in place.into_iter().zip(self.extent) {
            // A slice's own check is the one panic with numbers that needs no formatting.
            // SAFETY: any number of `()` lie at a dangling address.
            let axis = unsafe { core::slice::from_raw_parts(dangling::<()>(), length) };
            let () = axis[index];
        }
        // SAFETY: the place is within the buffer.
        unsafe { &*self.start.add(offset(place, self.extent)) }
    }
}

/// A kernel parameter: a buffer of `D` dimensions, in which each element belongs to one thread.
///
/// A thread has the element at [its own place](grid::thread_xyz), and those that lie a whole number
/// of grids further along each axis. So any shape covers the whole buffer. Iterating gives this
/// thread's elements, with their places.
///
/// ```compile_fail,E0499
/// # use devicertl_kernel::prelude::*;
/// #[kernel]
/// fn alias(mut out: PartitionedView<f32>) {
///     let (first, again) = (out.own(), out.own());
///     assert!(first == again);
/// }
/// ```
pub struct PartitionedView<'a, T, const D: usize = 2> {
    start: *mut T,
    extent: [usize; D],
    buffer: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element, const D: usize> Parameter<'a> for PartitionedView<'a, T, D> {
    const PACKING: Packing = {
        assert!(D >= 1 && D <= 3, "a grid has from one to three dimensions");
        Packing::of::<T>("partitioned view", 1, D as u64)
    };

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host packed a buffer of this extent, which it lends to this parameter alone.
        unsafe {
            Self {
                start: words.take(),
                extent: words.take(),
                buffer: PhantomData,
            }
        }
    }
}

impl<T, const D: usize> PartitionedView<'_, T, D> {
    /// The number of elements along each axis.
    pub fn extent(&self) -> [usize; D] {
        self.extent
    }

    /// The element at this thread's own place in the grid, unless that is outside.
    #[inline]
    pub fn own(&mut self) -> Option<&mut T> {
        self.iter_mut().next().map(|(_, element)| element)
    }

    /// This thread's elements. They are the same ones every time.
    #[inline]
    pub fn iter_mut(&mut self) -> ViewPart<'_, T, D> {
        PartitionedView { ..*self }.into_iter()
    }
}

impl<'a, T, const D: usize> IntoIterator for PartitionedView<'a, T, D> {
    type Item = ([usize; D], &'a mut T);
    type IntoIter = ViewPart<'a, T, D>;

    #[inline]
    fn into_iter(self) -> ViewPart<'a, T, D> {
        let thread = grid::thread_xyz();
        let place = core::array::from_fn(|axis| thread[axis]);
        // Along an axis that the buffer lacks, only the first thread has elements.
        let has_any = (D..3).all(|axis| thread[axis] == 0) && is_within(place, self.extent);
        ViewPart {
            view: self,
            place,
            has_more: has_any,
        }
    }
}

/// One thread's elements of a [`PartitionedView`], with their places.
pub struct ViewPart<'a, T, const D: usize> {
    view: PartitionedView<'a, T, D>,
    place: [usize; D],
    has_more: bool,
}

impl<'a, T, const D: usize> Iterator for ViewPart<'a, T, D> {
    type Item = ([usize; D], &'a mut T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (place, extent) = (self.has_more.then_some(self.place)?, self.view.extent);
        let (first, stride) = (grid::thread_xyz(), grid::size_xyz());
        self.has_more = (0..D).any(|axis| {
            let has_room = extent[axis] - place[axis] > stride[axis];
            self.place[axis] = if has_room {
                place[axis] + stride[axis]
            } else {
                first[axis]
            };
            has_room
        });
        // SAFETY: the place is within the buffer, and goes to one thread of the grid, once.
        unsafe {
            let element = self.view.start.add(offset(place, extent));
            // A `for` loop would otherwise test the address, to tell `Some` from `None`.
            core::hint::assert_unchecked(!element.is_null());
            Some((place, &mut *element))
        }
    }
}
