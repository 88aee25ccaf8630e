//! The runtime's variables in team-shared memory, which CUDA calls `__shared__` and AMD calls LDS.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

/// A variable of which each team has its own. A GPU does not initialise it.
///
/// The comment on each variable says who writes it, and which barrier or fence orders that write.
/// Most are first written by `parallel::kernel::start`. The crate's private functions may take it
/// that the kernel has started: that is part of each entry point's contract.
#[repr(transparent)]
pub struct TeamCell<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: every access is unsafe, and its caller rules out races.
unsafe impl<T> Sync for TeamCell<T> {}

impl<T> TeamCell<T> {
    pub const fn uninit() -> Self {
        Self(UnsafeCell::new(MaybeUninit::uninit()))
    }

    pub fn address(&self) -> *mut T {
        self.0.get().cast()
    }

    /// Borrows a value that synchronises itself, such as an atomic.
    ///
    /// # Safety
    /// The variable has been written, and no thread calls [`set`](Self::set) during the borrow.
    pub unsafe fn shared(&self) -> &T {
        // SAFETY: the caller vouches for it.
        unsafe { &*self.address() }
    }

    /// # Safety
    /// A barrier or a fence separates this write from every other thread's accesses.
    pub unsafe fn set(&self, value: T) {
        // SAFETY: the caller vouches for it.
        unsafe { self.address().write(value) }
    }
}

impl<T> TeamCell<*mut T> {
    /// [`Self::set`], for an address that only this thread knows. If a variable has one store,
    /// openmp-opt gives each reader its own value of what is stored, so this makes two.
    ///
    /// # Safety
    /// As for [`Self::set`].
    pub unsafe fn publish(&self, address: *mut T) {
        // SAFETY: the caller vouches for it.
        unsafe {
            self.address().write_volatile(core::ptr::null_mut());
            self.set(address);
        }
    }
}

impl<T: Copy> TeamCell<T> {
    /// # Safety
    /// The variable has been written, by this thread or before a barrier, and none writes it now.
    pub unsafe fn get(&self) -> T {
        // SAFETY: the caller vouches for it.
        unsafe { self.address().read() }
    }

    /// Reads a variable that this kernel may not have written.
    ///
    /// # Safety
    /// No thread writes it now.
    pub unsafe fn get_maybe_unset(&self) -> MaybeUninit<T> {
        // SAFETY: the caller vouches for it, and any bits are a `MaybeUninit`.
        unsafe { self.0.get().read() }
    }
}

impl<T, const N: usize> TeamCell<[T; N]> {
    /// The item at `index` modulo the length.
    pub fn at(&self, index: u32) -> &TeamCell<T> {
        // SAFETY: it is in the array, and a `TeamCell<T>` has the layout of a `T`.
        unsafe { &*self.address().cast::<TeamCell<T>>().add(index as usize % N) }
    }
}

/// Declares a [`TeamCell`], as a function that returns it.
macro_rules! team_cell {
    ($(#[$doc:meta])* $name:ident: $type:ty) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> &'static $crate::mapping::storage::TeamCell<$type> {
            use $crate::mapping::storage::TeamCell;
            #[unsafe(link_section = ".devicertl.shared")]
            static CELL: TeamCell<$type> = TeamCell::uninit();
            &CELL
        }
    };
}
pub(crate) use team_cell;
