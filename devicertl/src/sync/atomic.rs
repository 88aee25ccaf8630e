//! An integer that the threads of a scope update together.

use core::cell::UnsafeCell;
use core::marker::PhantomData;

use crate::arch::{Integer, Scope};

/// An atomic integer among the threads of `S`. Its operations are relaxed: to order other memory,
/// use the fences of `S`.
///
/// # Invariants
/// It is not on a thread's stack, where NVIDIA has no atomics.
#[repr(transparent)]
pub struct Atomic<T, S>(UnsafeCell<T>, PhantomData<S>);

// SAFETY: every access is atomic.
unsafe impl<T: Integer, S> Sync for Atomic<T, S> {}

impl<T: Integer, S: Scope> Atomic<T, S> {
    /// The crate moves the result into a static, team-shared memory or the heap before it is used.
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value), PhantomData)
    }

    /// The integer at `place`.
    ///
    /// # Safety
    /// It is valid and aligned for `'a`, not on a stack, and meanwhile accessed only atomically.
    pub unsafe fn at<'a>(place: *mut T) -> &'a Self {
        // SAFETY: the layout is the same, and the caller vouches for the rest.
        unsafe { &*place.cast() }
    }

    /// Its address.
    pub fn address(&self) -> *mut T {
        self.0.get()
    }

    /// Reads.
    pub fn load(&self) -> T {
        // SAFETY: the place is this atomic's own.
        unsafe { S::load(self.address()) }
    }

    /// Writes.
    pub fn store(&self, value: T) {
        // SAFETY: the place is this atomic's own.
        unsafe { S::store(self.address(), value) }
    }

    /// Adds, wrapping, and returns the old value.
    pub fn add(&self, value: T) -> T {
        // SAFETY: the place is this atomic's own.
        unsafe { S::add(self.address(), value) }
    }

    /// Subtracts, wrapping, and returns the old value.
    pub fn subtract(&self, value: T) -> T {
        self.add((!value).wrapping_add(&T::one()))
    }

    /// Sets `bits`, and returns the old value.
    pub fn set_bits(&self, bits: T) -> T {
        // SAFETY: the place is this atomic's own.
        unsafe { S::or(self.address(), bits) }
    }

    /// Clears `bits`, and returns the old value.
    pub fn clear_bits(&self, bits: T) -> T {
        // SAFETY: the place is this atomic's own.
        unsafe { S::and(self.address(), !bits) }
    }

    /// Writes `new` if `expected` is there, and returns the old value.
    pub fn compare_and_swap(&self, expected: T, new: T) -> T {
        // SAFETY: the place is this atomic's own.
        unsafe { S::compare_and_swap(self.address(), expected, new) }
    }

    /// Applies `change` and returns the old value, unless `change` gives `None`.
    pub fn update(&self, mut change: impl FnMut(T) -> Option<T>) -> Option<T> {
        let mut expected = self.load();
        loop {
            match self.compare_and_swap(expected, change(expected)?) {
                found if found == expected => return Some(found),
                found => expected = found,
            }
        }
    }
}
