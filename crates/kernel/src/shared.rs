//! Arrays in team-shared memory.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

use crate::{Atomic, AtomicValue, Team, team};

/// An array that the threads of a team share, in the GPU's fast memory.
/// [Collective](crate#collective-calls).
///
/// `shared!([T; N] = value)` fills it, and gives a `&[`[`Atomic<T, Team>`](Atomic)`; N]`. A
/// [`team::barrier`] lets each thread see what the others stored. Each place where the macro is
/// written has its own array.
///
/// ```
/// # use devicertl_kernel::{Partitioned, kernel, shared, team};
/// /// Tells each thread which thread is its mirror image in the team.
/// #[kernel]
/// fn mirror(out: Partitioned<u32>) {
///     let names = shared!([u32; 1024] = 0);
///     names[team::thread()].store(team::thread() as u32);
///     team::barrier();
///     for (_, element) in out {
///         *element = names[team::size() - 1 - team::thread()].load();
///     }
/// }
/// ```
///
/// `shared!(T)` takes any type, is not collective, and gives a `*mut T` to uninitialised memory.
///
/// ```
/// let tile: *mut [[(f32, u8); 16]; 16] = devicertl_kernel::shared!([[(f32, u8); 16]; 16]);
/// ```
#[macro_export]
macro_rules! shared {
    ([$element:ty; $length:expr] = $value:expr) => {{
        let (array, value) = ($crate::shared!([$element; $length]), $value);
        // SAFETY: nothing else can name that memory.
        unsafe { $crate::shared::fill(array, value) }
    }};
    ($type:ty) => {{
        #[cfg_attr(
            any(target_arch = "nvptx64", target_arch = "amdgpu"),
            unsafe(link_section = ".devicertl.shared")
        )]
        static __MEMORY: $crate::shared::Memory<$type> = $crate::shared::Memory::uninitialised();
        __MEMORY.pointer()
    }};
}

/// A static that each team has its own copy of.
pub struct Memory<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: it only hands out a raw pointer.
unsafe impl<T> Sync for Memory<T> {}

impl<T> Memory<T> {
    /// As a GPU gives it.
    pub const fn uninitialised() -> Self {
        Self(UnsafeCell::new(MaybeUninit::uninit()))
    }

    /// This team's copy.
    pub fn pointer(&self) -> *mut T {
        self.0.get().cast()
    }
}

/// # Safety
/// The array is team-shared, and is used only through this function's results.
pub unsafe fn fill<T: AtomicValue, const N: usize>(
    array: *mut [T; N],
    value: T,
) -> &'static [Atomic<T, Team>; N] {
    // SAFETY: every access is atomic, and whatever bits the memory held make a `T`.
    let array = unsafe { &*array.cast::<[Atomic<T, Team>; N]>() };
    // In a loop, other threads may still be reading the last round's contents.
    team::barrier();
    team::indices(0..N).for_each(|index| array[index].store(value));
    // Orders the stores before any use.
    team::barrier();
    array
}
