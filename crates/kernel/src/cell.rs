//! Plain data in team-shared memory.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

use crate::Plain;
use crate::abi::{Packing, Parameter, SHARED_ALIGNMENT, Words};

/// A value that the threads of a team share. A [`barrier`](crate::team::barrier) must lie between one
/// thread's `set` and another's use. Without it, and before the first `set`, `get` gives any value.
///
/// Unlike an [`Atomic`](crate::Atomic), it holds any [`Plain`] type, and its neighbours can be loaded
/// together. [`shared_cells!`](crate::shared_cells) makes an array of them. As a kernel's parameter,
/// `&[Cell<T>]` is one whose length the launch chooses.
///
/// Each team has its own, so a reference cannot go into a static:
///
/// ```compile_fail,E0277
/// static ESCAPED: Option<&devicertl_kernel::team::Cell<u32>> = None;
/// ```
#[repr(transparent)]
pub struct Cell<T>(UnsafeCell<MaybeUninit<T>>);

impl<T: Plain> Cell<T> {
    /// Reads.
    #[inline]
    pub fn get(&self) -> T {
        // SAFETY: on a GPU, a read that races with a write gives undefined bytes, and no more.
        let bytes = unsafe { self.0.get().read() };
        #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
        let bytes = devicertl::sync::warp::frozen(bytes);
        // SAFETY: the bytes are frozen, or on the host zeros or a value. Any make a plain value.
        unsafe { bytes.assume_init() }
    }

    /// Writes.
    #[inline]
    pub fn set(&self, value: T) {
        // SAFETY: no reference to the contents exists.
        unsafe { self.0.get().write(MaybeUninit::new(value)) }
    }
}

impl<'a, T: Plain> Parameter<'a> for &'a [Cell<T>] {
    const PACKING: Packing = {
        assert!(
            align_of::<T>() <= SHARED_ALIGNMENT,
            "team-shared memory is aligned to 16 bytes"
        );
        Packing::of::<T>("cells", 0, 2)
    };

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host gave this parameter alone that part of the launch's team-shared memory.
        unsafe {
            core::slice::from_raw_parts(launchs_memory().add(words.take()).cast(), words.take())
        }
    }
}

#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
fn launchs_memory() -> *mut u8 {
    unsafe extern "C" {
        static mut __devicertl_dynamic_shared: [u8; 0];
    }
    (&raw mut __devicertl_dynamic_shared).cast()
}

#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
fn launchs_memory() -> *mut u8 {
    unreachable!("only a GPU receives a launch's arguments")
}

/// An array of [`Cell`]s, of one dimension or two. Each place where the macro is written has its own.
///
/// ```
/// # use devicertl_kernel::prelude::*;
/// #[kernel]
/// fn reverse<T: Plain, const N: usize>(mut data: Partitioned<T>) {
///     let staged = shared_cells![T; N];
///     data.iter_mut().for_each(|(i, element)| staged[i].set(*element));
///     team::barrier();
///     data.iter_mut().for_each(|(i, element)| *element = staged[N - 1 - i].get());
/// }
///
/// let tile: &[[team::Cell<f32>; 16]; 8] = shared_cells![[f32; 16]; 8];
/// ```
#[macro_export]
macro_rules! shared_cells {
    ([$element:ty; $columns:expr]; $rows:expr) => {
        $crate::shared_cells!(@of [[$crate::team::Cell<$element>; $columns]; $rows])
    };
    (@of $array:ty) => {{
        let array = $crate::shared!($array);
        // SAFETY: nothing else can name that memory, and a cell needs no contents.
        unsafe { &*array }
    }};
    ($element:ty; $length:expr) => {
        $crate::shared_cells!(@of [$crate::team::Cell<$element>; $length])
    };
}
