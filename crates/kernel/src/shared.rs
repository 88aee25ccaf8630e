//! Arrays in team-shared memory.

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
/// [`shared_cells!`](crate::shared_cells) is faster where no atomic update is needed.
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
        struct __Place;
        $crate::shared::memory::<__Place, $type>()
    }};
}

/// This team's `T` for one place in the source.
///
/// A static cannot be generic. So the build makes a variable for each instance of this function,
/// which must therefore stay in one piece until then.
#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
#[inline(never)]
#[allow(
    clippy::extra_unused_type_parameters,
    reason = "each place needs its own instance"
)]
pub fn memory<Place: 'static, T: 'static>() -> *mut T {
    unsafe extern "C" {
        safe fn __devicertl_team_memory(bytes: usize, alignment: usize) -> *mut u8;
    }
    __devicertl_team_memory(const { size_of::<T>() }, const { align_of::<T>() }).cast()
}

/// On the host, every thread is a team of one.
#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
pub fn memory<Place: 'static, T: 'static>() -> *mut T {
    use core::any::TypeId;
    use std::boxed::Box;
    use std::cell::RefCell;
    use std::collections::BTreeMap;

    std::thread_local!(static ALL: RefCell<BTreeMap<TypeId, *mut ()>> = RefCell::default());
    let new = || Box::into_raw(Box::<T>::new_zeroed()).cast();
    ALL.with_borrow_mut(|all| {
        all.entry(TypeId::of::<(Place, T)>())
            .or_insert_with(new)
            .cast()
    })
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
