//! Arrays in a device's memory.

use std::marker::PhantomData;
use std::ops::RangeBounds;

use devicertl_kernel::Element;

use crate::backend::Place;
use crate::memory::{ALIGNMENT, Allocation};
use crate::{Device, Result, Shaped, Slice, SliceMut};

/// An array in a device's memory, which is freed when this is dropped.
///
/// ```
/// # use devicertl_host::Device;
/// let device = Device::any()?;
/// let mut buffer = device.zeros::<u32>(3)?;
/// assert_eq!(buffer.to_vec()?, [0, 0, 0]);
/// buffer.copy_from(&[1, 2, 3])?;
/// assert_eq!(buffer.to_vec()?, [1, 2, 3]);
/// # Ok::<(), devicertl_host::Error>(())
/// ```
///
/// It holds only [`Element`]s: a host pointer would mean nothing to the device.
///
/// ```compile_fail,E0277
/// # let device = devicertl_host::Device::any().unwrap();
/// device.upload(&["text"]);
/// ```
#[derive(Debug)]
pub struct Buffer<T> {
    pub(crate) memory: Allocation,
    length: usize,
    elements: PhantomData<T>,
}

impl Device {
    /// A buffer that holds a copy of `data`.
    pub fn upload<T: Element>(self, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::new(self, data.len(), Place::Device, Allocation::new)?;
        buffer.copy_from(data)?;
        Ok(buffer)
    }

    /// A buffer of `length` elements whose bytes are all zero.
    pub fn zeros<T: Element>(self, length: usize) -> Result<Buffer<T>> {
        Buffer::zeroed(self, length, Place::Device)
    }
}

impl<T: Element> Buffer<T> {
    pub(crate) fn zeroed(device: Device, length: usize, place: Place) -> Result<Self> {
        Self::new(device, length, place, Allocation::zeroed)
    }

    fn new(
        device: Device,
        length: usize,
        place: Place,
        allocate: fn(Device, u128, Place) -> Result<Allocation>,
    ) -> Result<Self> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let memory = allocate(device, length as u128 * size_of::<T>() as u128, place)?;
        Ok(Self {
            memory,
            length,
            elements: PhantomData,
        })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// A part of it, to read. Like indexing a slice, this panics if the range does not fit.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_, T> {
        Slice::from(self).slice(range)
    }

    /// A part of it, to write.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> SliceMut<'_, T> {
        SliceMut(self.slice(range))
    }

    /// Its elements as `[x, y]` or `[x, y, z]`, with neighbours along x adjacent.
    pub fn view<const D: usize>(&self, extent: [usize; D]) -> Result<Shaped<Slice<'_, T>, D>> {
        Slice::from(self).view(extent)
    }

    /// The same, to write.
    pub fn view_mut<const D: usize>(
        &mut self,
        extent: [usize; D],
    ) -> Result<Shaped<SliceMut<'_, T>, D>> {
        SliceMut::from(self).view_mut(extent)
    }

    /// Replaces the contents by `data`, which must have the same length.
    pub fn copy_from(&mut self, data: &[T]) -> Result<()> {
        SliceMut::from(self).copy_from(data)
    }

    /// Replaces the contents by those of another buffer of the same device and length.
    pub fn copy_from_buffer<'a>(&'a mut self, other: impl Into<Slice<'a, T>>) -> Result<()> {
        self.memory
            .device
            .in_turn(|stream| stream.copy(self, other))
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        SliceMut::from(self).fill(value)
    }

    /// Copies the contents to `data`, which must have the same length.
    pub fn copy_to(&self, data: &mut [T]) -> Result<()> {
        Slice::from(self).copy_to(data)
    }

    /// A copy of the contents.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Slice::from(self).to_vec()
    }
}

impl<'a, T: Element> From<&'a Buffer<T>> for Slice<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self::of(&buffer.memory, buffer.length)
    }
}

impl<'a, T: Element> From<&'a mut Buffer<T>> for SliceMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self(Slice::from(&*buffer))
    }
}
