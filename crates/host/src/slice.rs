//! Borrowed parts of buffers.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use devicertl_kernel::Element;

use crate::backend::{Place, Side};
use crate::hazards::Access;
use crate::memory::Allocation;
use crate::{Device, Error, Result};

/// Part of a [`Buffer`](crate::Buffer) or of [`Pinned`](crate::Pinned) memory, to read.
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a, T> {
    memory: &'a Allocation,
    start: usize,
    length: usize,
    elements: PhantomData<T>,
}

/// Part of a buffer, to write. Two that overlap cannot be had at once:
///
/// ```compile_fail,E0499
/// # let device = devicertl_host::Device::any().unwrap();
/// let mut buffer = device.zeros::<u8>(4).unwrap();
/// let (mut low, mut high) = (buffer.slice_mut(..3), buffer.slice_mut(1..));
/// low.fill(1);
/// ```
#[derive(Debug)]
pub struct SliceMut<'a, T>(pub(crate) Slice<'a, T>);

/// A slice with `D` dimensions: the argument for a [`View`](devicertl_kernel::View), or if it is
/// mutable for a [`PartitionedView`](devicertl_kernel::PartitionedView).
#[derive(Clone, Copy, Debug)]
pub struct Shaped<S, const D: usize> {
    pub(crate) slice: S,
    pub(crate) extent: [usize; D],
}

impl<'a, T: Element> Slice<'a, T> {
    /// `memory` holds at least `length` elements.
    pub(crate) fn of(memory: &'a Allocation, length: usize) -> Self {
        Self {
            memory,
            start: 0,
            length,
            elements: PhantomData,
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// A part of it. Like indexing a slice, this panics if the range does not fit.
    #[track_caller]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        // Indexing a slice of nothing gives the usual checks and messages.
        let (all, start) = (
            &[(); usize::MAX][..self.length],
            range.start_bound().cloned(),
        );
        let length = all[(start, range.end_bound().cloned())].len();
        let before = self.length - all[(start, Bound::Unbounded)].len();
        Self {
            start: self.start + before,
            length,
            ..self
        }
    }

    /// Its elements as `[x, y]` or `[x, y, z]`, with neighbours along x adjacent.
    pub fn view<const D: usize>(self, extent: [usize; D]) -> Result<Shaped<Self, D>> {
        match extent.into_iter().try_fold(1, usize::checked_mul) == Some(self.length) {
            true => Ok(Shaped {
                slice: self,
                extent,
            }),
            false => Err(Error::WrongExtent {
                buffer: self.length,
                extent: extent.into(),
            }),
        }
    }

    /// Copies the contents to `data`, which must have the same length.
    pub fn copy_to(self, data: &mut [T]) -> Result<()> {
        self.check_length(data.len())?;
        // SAFETY: the lengths are equal, and a buffer holds only valid elements.
        unsafe { self.copy_with_host(data.as_mut_ptr(), false) }
    }

    /// A copy of the contents.
    pub fn to_vec(self) -> Result<Vec<T>> {
        let mut data = Vec::<T>::with_capacity(self.length);
        // SAFETY: there is room for every element, and the copy writes each.
        unsafe {
            self.copy_with_host(data.as_mut_ptr(), false)?;
            data.set_len(self.length);
        }
        Ok(data)
    }

    /// # Safety
    /// `host` has as many elements. If this `writes` the slice, it is borrowed mutably.
    unsafe fn copy_with_host(self, host: *mut T, writes: bool) -> Result<()> {
        self.access(writes).prepare_for_host()?;
        let (backend, host) = (
            self.memory.device.backend()?,
            (Place::Host, host.expose_provenance()),
        );
        let (to, from) = if writes {
            (self.side(), host)
        } else {
            (host, self.side())
        };
        if self.bytes() == 0 {
            Ok(())
        } else {
            // SAFETY: as the caller promises, and no queued work conflicts any more.
            unsafe { backend.copy(to, from, self.bytes()) }
        }
    }

    pub(crate) fn check_length(&self, slice: usize) -> Result<()> {
        let buffer = self.length;
        (buffer == slice)
            .then_some(())
            .ok_or(Error::WrongLength { buffer, slice })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.length * size_of::<T>()
    }

    pub(crate) fn side(&self) -> Side {
        (
            self.memory.place,
            self.memory.address + self.start * size_of::<T>(),
        )
    }

    pub(crate) fn access(&self, writes: bool) -> Access {
        let (hazards, (_, start)) = (self.memory.hazards.clone(), self.side());
        Access {
            hazards,
            bytes: start..start + self.bytes(),
            writes,
        }
    }

    /// The same for work on `device`, which must be its own.
    pub(crate) fn access_by(&self, device: Device, writes: bool) -> Result<Access> {
        if self.memory.device != device {
            let [buffer, kernel] = [self.memory.device, device].map(|it| it.info().uid.clone());
            return Err(Error::WrongDevice { buffer, kernel });
        }
        Ok(self.access(writes))
    }
}

impl<T: Element> SliceMut<'_, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A part of it, to read. It panics if the range does not fit.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_, T> {
        self.0.slice(range)
    }

    /// A part of it, to write.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> SliceMut<'_, T> {
        SliceMut(self.0.slice(range))
    }

    /// The elements before `middle`, and the rest. It panics if there are fewer.
    #[track_caller]
    pub fn split_at(self, middle: usize) -> (Self, Self) {
        (Self(self.0.slice(..middle)), Self(self.0.slice(middle..)))
    }

    /// As [`Slice::view`], to write.
    pub fn view_mut<const D: usize>(self, extent: [usize; D]) -> Result<Shaped<Self, D>> {
        self.0.view(extent).map(|_| Shaped {
            slice: self,
            extent,
        })
    }

    /// Replaces the contents by `data`, which must have the same length.
    pub fn copy_from(&mut self, data: &[T]) -> Result<()> {
        self.0.check_length(data.len())?;
        // SAFETY: the lengths are equal, this borrow is the only one, and `data` is only read.
        unsafe { self.0.copy_with_host(data.as_ptr().cast_mut(), true) }
    }

    /// Replaces the contents by those of another buffer of the same device and length.
    pub fn copy_from_buffer<'b>(&'b mut self, other: impl Into<Slice<'b, T>>) -> Result<()> {
        self.0
            .memory
            .device
            .in_turn(|stream| stream.copy(self.slice_mut(..), other))
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.0
            .memory
            .device
            .in_turn(|stream| stream.fill(self.slice_mut(..), value))
    }
}
