//! A buffer whose elements are shared out among the threads.

use core::marker::PhantomData;

use crate::abi::{Packing, Parameter, Words};
use crate::{Element, Indices, grid};

/// A kernel parameter: a buffer in which each element belongs to one thread, which may write it.
///
/// Iterating gives this thread's elements, with their indices. They are those of
/// [`grid::indices(0..len)`](grid::indices), so any launch shape covers the whole buffer.
///
/// ```
/// # use devicertl_kernel::{Partitioned, kernel};
/// #[kernel]
/// fn squares(out: Partitioned<usize>) {
///     for (i, element) in out {
///         *element = i * i;
///     }
/// }
/// ```
///
/// There is no safe way to another thread's element. Use `&[`[`Atomic<T>`](crate::Atomic)`]` for
/// that.
///
/// ```compile_fail,E0608
/// # use devicertl_kernel::{Partitioned, kernel};
/// #[kernel]
/// fn race(mut out: Partitioned<usize>) {
///     out[0] = 1;
/// }
/// ```
pub struct Partitioned<'a, T> {
    start: *mut T,
    length: usize,
    buffer: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element> Parameter<'a> for Partitioned<'a, T> {
    const PACKING: Packing = Packing::of::<T>("partitioned", 1, 1);

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host packed a buffer that it lends to this parameter alone.
        unsafe {
            Self {
                start: words.take(),
                length: words.take(),
                buffer: PhantomData,
            }
        }
    }
}

impl<T> Partitioned<'_, T> {
    /// The number of elements in the whole buffer.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether the whole buffer is empty.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// This thread's elements. They are the same ones every time.
    pub fn iter_mut(&mut self) -> Part<'_, T> {
        Partitioned { ..*self }.into_iter()
    }

    /// The start of the whole buffer, for a kernel that keeps its threads apart in another way.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.start
    }
}

impl<'a, T> IntoIterator for Partitioned<'a, T> {
    type Item = (usize, &'a mut T);
    type IntoIter = Part<'a, T>;

    fn into_iter(self) -> Part<'a, T> {
        Part {
            indices: grid::indices(0..self.length),
            buffer: self,
        }
    }
}

/// One thread's elements of a [`Partitioned`] buffer, with their indices.
pub struct Part<'a, T> {
    buffer: Partitioned<'a, T>,
    indices: Indices,
}

impl<'a, T> Iterator for Part<'a, T> {
    type Item = (usize, &'a mut T);

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.indices.next()?;
        // SAFETY: the index is in bounds, and goes to one thread of the grid, once.
        Some((index, unsafe { &mut *self.buffer.start.add(index) }))
    }
}
