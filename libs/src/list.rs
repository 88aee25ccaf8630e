//! A growing array on the device's heap.

use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use crate::{bytes, runtime};

/// It allocates nothing until it has an item.
pub struct List<T: Copy> {
    items: NonNull<T>,
    length: usize,
    capacity: usize,
}

impl<T: Copy> List<T> {
    pub const fn new() -> Self {
        Self {
            items: NonNull::dangling(),
            length: 0,
            capacity: 0,
        }
    }

    pub fn push(&mut self, item: T) {
        if self.length == self.capacity {
            self.grow();
        }
        // SAFETY: there is room for one more.
        unsafe { self.items.add(self.length).write(item) };
        self.length += 1;
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.length -= 1;
        Some(last)
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        let capacity = (2 * self.capacity).max(128 / size_of::<T>());
        let block = bytes::allocate(capacity * size_of::<T>());
        // SAFETY: the new block is not null, and is larger than the old.
        let items = unsafe {
            bytes::copy(block, self.items.as_ptr().cast(), size_of_val(&**self));
            NonNull::new_unchecked(block.cast())
        };
        *self = Self {
            items,
            length: self.length,
            capacity,
        };
    }
}

impl<T: Copy> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items are written.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr(), self.length) }
    }
}

impl<T: Copy> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `length` items are written, and the list owns them.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_ptr(), self.length) }
    }
}

impl<T: Copy> Drop for List<T> {
    fn drop(&mut self) {
        if self.capacity != 0 {
            // SAFETY: the block is from `malloc`, and the list owns it.
            unsafe { runtime::free(self.items.as_ptr().cast()) };
        }
    }
}
