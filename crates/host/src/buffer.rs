//! Arrays in a device's memory.

use std::marker::PhantomData;

use devicertl_kernel::Plain;

use crate::backend::Place;
use crate::memory::{ALIGNMENT, Allocation};
use crate::{Device, Error, Result};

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
/// It holds only [`Plain`] data: a host pointer would mean nothing to the device.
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
    pub fn upload<T: Plain>(self, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::new(self, data.len(), Allocation::new)?;
        buffer.copy_from(data)?;
        Ok(buffer)
    }

    /// A buffer of `length` elements whose bytes are all zero.
    pub fn zeros<T: Plain>(self, length: usize) -> Result<Buffer<T>> {
        Buffer::new(self, length, Allocation::zeroed)
    }
}

impl<T: Plain> Buffer<T> {
    fn new(
        device: Device,
        length: usize,
        allocate: fn(Device, u128, Place) -> Result<Allocation>,
    ) -> Result<Self> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let memory = allocate(
            device,
            length as u128 * size_of::<T>() as u128,
            Place::Device,
        )?;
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

    /// Replaces the contents by `data`, which must have the same length.
    pub fn copy_from(&mut self, data: &[T]) -> Result<()> {
        self.check_length(data)?;
        // SAFETY: the lengths are equal, and this borrow of the buffer is the only one.
        unsafe { self.memory.write(data.as_ptr().cast()) }
    }

    /// Copies the contents to `data`, which must have the same length.
    pub fn copy_to(&self, data: &mut [T]) -> Result<()> {
        self.check_length(data)?;
        // SAFETY: the lengths are equal, and any bytes make a `Plain` value.
        unsafe { self.memory.read(data.as_mut_ptr().cast()) }
    }

    /// A copy of the contents.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = Vec::<T>::with_capacity(self.length);
        // SAFETY: there is room for every element, and `read` writes each.
        unsafe {
            self.memory.read(data.as_mut_ptr().cast())?;
            data.set_len(self.length);
        }
        Ok(data)
    }

    fn check_length(&self, data: &[T]) -> Result<()> {
        let (buffer, slice) = (self.length, data.len());
        (buffer == slice)
            .then_some(())
            .ok_or(Error::WrongLength { buffer, slice })
    }
}
