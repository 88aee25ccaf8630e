//! Memory of the host's that a device can copy by itself.

use std::ops::RangeBounds;

use devicertl_kernel::Element;

use crate::backend::Place;
use crate::{Buffer, Device, Result, Slice, SliceMut};

/// An array in the host's memory that a [`Stream`](crate::Stream) can copy to and from while the host
/// goes on. Its elements cannot be borrowed while new work is queued on them:
///
/// ```compile_fail,E0502
/// # let device = devicertl_host::Device::any().unwrap();
/// let mut pinned = device.pinned::<u8>(4).unwrap();
/// let elements = pinned.as_slice().unwrap();
/// device.stream().unwrap().fill(&mut pinned, 1);
/// assert_eq!(elements[0], 0);
/// ```
#[derive(Debug)]
pub struct Pinned<T>(Buffer<T>);

impl Device {
    /// Pinned memory for `length` elements, whose bytes are all zero.
    pub fn pinned<T: Element>(self, length: usize) -> Result<Pinned<T>> {
        Buffer::zeroed(self, length, Place::Host).map(Pinned)
    }
}

impl<T: Element> Pinned<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Waits for the work that writes it, and lends its elements.
    pub fn as_slice(&self) -> Result<&[T]> {
        self.slice(..).access(false).prepare_for_host()?;
        // SAFETY: no job writes them now, and one that would needs a mutable borrow.
        Ok(unsafe { std::slice::from_raw_parts(self.0.memory.pointer(), self.len()) })
    }

    /// Waits for all work that uses it, and lends its elements.
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.slice(..).access(true).prepare_for_host()?;
        // SAFETY: no job uses them now, and one that would needs a borrow.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0.memory.pointer(), self.len()) })
    }

    /// A part of it, for a copy to read. It panics if the range does not fit.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_, T> {
        self.0.slice(range)
    }

    /// A part of it, for a copy to write.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> SliceMut<'_, T> {
        self.0.slice_mut(range)
    }
}

impl<'a, T: Element> From<&'a Pinned<T>> for Slice<'a, T> {
    fn from(pinned: &'a Pinned<T>) -> Self {
        pinned.slice(..)
    }
}

impl<'a, T: Element> From<&'a mut Pinned<T>> for SliceMut<'a, T> {
    fn from(pinned: &'a mut Pinned<T>) -> Self {
        pinned.slice_mut(..)
    }
}
