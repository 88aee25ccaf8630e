//! The runtime's variables in team-shared memory.
//!
//! Without LTO, clang gives each source file a private copy of the runtime. Private variables let
//! the optimiser fold the runtime away, but a function in another file cannot see them. So each
//! variable exists twice: in the file, and once in the program. A kernel that cannot leave its file
//! marks the file's copy as the one in use. Everything else uses the program's.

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

impl<T: Copy + PartialEq> TeamCell<T> {
    pub fn get(&self) -> T {
        // SAFETY: by the invariants it has been written, and no thread writes it now.
        unsafe { self.address().read() }
    }

    /// Tells the optimiser what another thread wrote, so that it can fold later reads.
    ///
    /// # Safety
    /// It holds `value`.
    pub unsafe fn assume(&self, value: T) {
        // SAFETY: the caller vouches for it.
        unsafe { core::hint::assert_unchecked(self.get() == value) }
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
///
/// `scratch` is for memory that holds nothing from one call into the runtime to the next.
macro_rules! team_cell {
    ($(#[$doc:meta])* scratch $name:ident: $type:ty) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> &'static $crate::mapping::storage::TeamCell<$type> {
            use $crate::mapping::storage::TeamCell;
            #[unsafe(link_section = ".devicertl.shared")]
            static IN_FILE: TeamCell<$type> = TeamCell::uninit();
            &IN_FILE
        }
    };
    ($(#[$doc:meta])* $name:ident: $type:ty) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> &'static $crate::mapping::storage::TeamCell<$type> {
            use $crate::mapping::storage::{TeamCell, uses_file_copy};
            #[unsafe(link_section = ".devicertl.shared")]
            static IN_FILE: TeamCell<$type> = TeamCell::uninit();
            #[unsafe(link_section = ".devicertl.shared")]
            #[cfg_attr(
                feature = "exports",
                unsafe(export_name = concat!("__devicertl_once_", stringify!($name)))
            )]
            static IN_PROGRAM: TeamCell<$type> = TeamCell::uninit();
            if uses_file_copy() { &IN_FILE } else { &IN_PROGRAM }
        }
    };
}
pub(crate) use team_cell;

/// In a file whose kernel is not the running one, the mark is garbage: this value is unlikely.
const IN_USE: u64 = 0x9d3f_52c1_e86b_74a7;

/// Thread 0 writes it before the kernel's first barrier and after its last. Finishing tells the
/// optimiser that it starts as zero, so that a file without kernels never chooses its own copy.
#[unsafe(link_section = ".devicertl.shared")]
#[cfg_attr(feature = "exports", unsafe(export_name = "__devicertl_file_mark"))]
static MARK: TeamCell<u64> = TeamCell::uninit();

fn is_copied_into_each_file() -> bool {
    unsafe extern "C" {
        safe static __devicertl_copied_into_each_file: bool;
    }
    cfg!(feature = "exports") && __devicertl_copied_into_each_file
}

#[inline(always)]
pub fn uses_file_copy() -> bool {
    is_copied_into_each_file() && MARK.get() == IN_USE
}

/// Chooses the copy for this team. One thread calls it, before any variable is used.
pub fn choose_copy(stays_in_file: bool) {
    if is_copied_into_each_file() {
        MARK.set(if stays_in_file { IN_USE } else { 0 });
    }
}

/// Leaves no mark for a later kernel to find. One thread calls it, after any variable is used.
pub fn abandon_copy() {
    if uses_file_copy() {
        MARK.set(0);
    }
}

/// # Safety
/// [`choose_copy`] was called with the same value, before a barrier.
pub unsafe fn assume_copy(stays_in_file: bool) {
    if is_copied_into_each_file() {
        // SAFETY: the caller vouches for it.
        unsafe { MARK.assume(if stays_in_file { IN_USE } else { 0 }) }
    }
}
