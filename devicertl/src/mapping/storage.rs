//! The runtime's variables in team-shared memory.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

/// A variable that each team has of its own. It starts as garbage.
///
/// # Invariants
/// It is written before it is read, and a barrier or a fence lies between one thread's write and
/// another's access. Each variable's comment says which.
#[repr(transparent)]
pub struct TeamCell<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: the invariants rule out races.
unsafe impl<T> Sync for TeamCell<T> {}

impl<T> TeamCell<T> {
    pub const fn uninit() -> Self {
        Self(UnsafeCell::new(MaybeUninit::uninit()))
    }

    pub fn address(&self) -> *mut T {
        self.0.get().cast()
    }

    /// For a type that synchronises itself, such as an atomic.
    pub fn shared(&self) -> &T {
        // SAFETY: by the invariants it has been written.
        unsafe { &*self.address() }
    }

    pub fn set(&self, value: T) {
        // SAFETY: by the invariants no other thread accesses it now.
        unsafe { self.address().write(value) }
    }
}

impl<T: Copy> TeamCell<T> {
    pub fn get(&self) -> T {
        // SAFETY: by the invariants it has been written, and no thread writes it now.
        unsafe { self.address().read() }
    }
}

impl<T, const N: usize> TeamCell<[T; N]> {
    /// The item at `index`, which wraps around.
    pub fn at(&self, index: u32) -> &TeamCell<T> {
        // SAFETY: it is in the array, and a `TeamCell<T>` has the layout of a `T`.
        unsafe { &*self.address().cast::<TeamCell<T>>().add(index as usize % N) }
    }
}

/// Declares a function that gives a [`TeamCell`].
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
