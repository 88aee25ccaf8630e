//! Numbers that many threads may read and write at once.

use core::marker::PhantomData;

use devicertl::arch::{self, Integer};
use devicertl::sync;

use crate::Plain;

/// The threads that can reach an [`Atomic`]: [`Grid`] or [`Team`].
pub trait Scope: sealed::Scope {}

/// Every thread of the launch. Buffers have this scope.
pub enum Grid {}

/// The threads of one team. [`shared!`](crate::shared) arrays have this scope, which is faster.
pub enum Team {}

/// A number that can be [`Atomic`]: `u32`, `i32`, `u64`, `i64`, `f32` or `f64`.
pub trait AtomicValue: Plain + PartialOrd + sealed::Value {}

/// An [`AtomicValue`] that is an integer.
pub trait AtomicInteger: AtomicValue + sealed::Value<Bits = Self> + Integer {}

/// A number that any thread of the scope `S` may read and write.
///
/// The operations are relaxed: they order nothing else. A [barrier](crate::team::barrier) or a
/// [fence](crate::grid::fence) does. Those that change the number return what it was before.
///
/// ```
/// # use devicertl_kernel::{Atomic, grid, kernel};
/// #[kernel]
/// fn histogram(bytes: &[u8], counts: &[Atomic<u32>]) {
///     for i in grid::indices(0..bytes.len()) {
///         counts[usize::from(bytes[i])].fetch_add(1);
///     }
/// }
/// ```
///
/// The scope is part of the type, so a team's atomic cannot pass for the grid's:
///
/// ```compile_fail,E0308
/// # use devicertl_kernel::{Atomic, shared};
/// let everyones: &[Atomic<u32>] = shared!([u32; 4] = 0);
/// ```
#[repr(transparent)]
pub struct Atomic<T: AtomicValue, S: Scope = Grid> {
    bits: sync::Atomic<T::Bits, S::Threads>,
    /// It is not `Sync`, so that no static can hold a reference to one: an address in team-shared
    /// memory means a different array in each team.
    unshareable: PhantomData<*const T>,
}

impl<T: AtomicValue, S: Scope> Atomic<T, S> {
    /// Reads.
    pub fn load(&self) -> T {
        T::decode(self.bits.load())
    }

    /// Writes.
    pub fn store(&self, value: T) {
        self.bits.store(value.encode());
    }

    /// Writes.
    pub fn swap(&self, value: T) -> T {
        self.update(|_| Some(value))
    }

    /// Writes `new` if the number has the bits of `current`, and then returns `Ok`.
    pub fn compare_exchange(&self, current: T, new: T) -> Result<T, T> {
        match self.bits.compare_and_swap(current.encode(), new.encode()) {
            found if found == current.encode() => Ok(current),
            found => Err(T::decode(found)),
        }
    }

    /// Adds. Integers wrap.
    pub fn fetch_add(&self, value: T) -> T {
        T::add_to(self, value)
    }

    /// Lowers the number to `value`, if that is less.
    pub fn fetch_min(&self, value: T) -> T {
        self.update(|old| (value < old).then_some(value))
    }

    /// Raises the number to `value`, if that is greater.
    pub fn fetch_max(&self, value: T) -> T {
        self.update(|old| (value > old).then_some(value))
    }

    /// Replaces the number by what `change` makes of it, unless that is `None`. `change` is called
    /// again if another thread got in between.
    pub fn update(&self, mut change: impl FnMut(T) -> Option<T>) -> T {
        let mut old = None;
        self.bits
            .update(|bits| change(*old.insert(T::decode(bits))).map(T::encode));
        old.unwrap_or_else(|| self.load())
    }
}

impl<T: AtomicInteger, S: Scope> Atomic<T, S> {
    /// Subtracts, wrapping.
    pub fn fetch_sub(&self, value: T) -> T {
        self.bits.subtract(value)
    }

    /// Clears the bits that are clear in `mask`.
    pub fn fetch_and(&self, mask: T) -> T {
        self.bits.clear_bits(!mask)
    }

    /// Sets the bits that are set in `mask`.
    pub fn fetch_or(&self, mask: T) -> T {
        self.bits.set_bits(mask)
    }
}

mod sealed {
    use super::*;

    pub trait Scope {
        type Threads: arch::Scope;

        /// Whether it is the team.
        const IS_TEAM: bool;
    }

    pub trait Value: Sized {
        type Bits: Integer;

        fn encode(self) -> Self::Bits;
        fn decode(bits: Self::Bits) -> Self;
        fn add_to<S: super::Scope>(atomic: &Atomic<Self, S>, value: Self) -> Self
        where
            Self: AtomicValue;
    }
}

impl Scope for Grid {}
impl sealed::Scope for Grid {
    type Threads = arch::Device;
    const IS_TEAM: bool = false;
}

impl Scope for Team {}
impl sealed::Scope for Team {
    type Threads = arch::Team;
    const IS_TEAM: bool = true;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl AtomicValue for $integer {}
        impl AtomicInteger for $integer {}
        impl sealed::Value for $integer {
            type Bits = Self;

            fn encode(self) -> Self {
                self
            }

            fn decode(bits: Self) -> Self {
                bits
            }

            fn add_to<S: Scope>(atomic: &Atomic<Self, S>, value: Self) -> Self {
                atomic.bits.add(value)
            }
        }
    )*};
}

integers!(u32, i32, u64, i64);

macro_rules! floats {
    ($($float:ident: $bits:ty),*) => {$(
        impl AtomicValue for $float {}
        impl sealed::Value for $float {
            type Bits = $bits;

            fn encode(self) -> $bits {
                self.to_bits()
            }

            fn decode(bits: $bits) -> Self {
                Self::from_bits(bits)
            }

            #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
            fn add_to<S: Scope>(atomic: &Atomic<Self, S>, value: Self) -> Self {
                atomic.update(|old| Some(old + value))
            }

            #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
            fn add_to<S: Scope>(atomic: &Atomic<Self, S>, value: Self) -> Self {
                // rustc has no such atomic, so the build turns each call of this into one.
                unsafe extern "C" {
                    #[link_name = concat!("__devicertl_atomic_add.", stringify!($float))]
                    fn add(place: *mut $bits, value: $float) -> $float;
                }
                floats!(@scoped in_team ".devicertl.scope.team" $float $bits);
                floats!(@scoped in_grid ".devicertl.scope.device" $float $bits);
                let add = if S::IS_TEAM { in_team } else { in_grid };
                // SAFETY: the place is this atomic's own.
                unsafe { add(atomic.bits.address(), value) }
            }
        }
    )*};
    (@scoped $name:ident $section:literal $float:ident $bits:ty) => {
        #[inline(never)]
        #[unsafe(link_section = $section)]
        unsafe fn $name(place: *mut $bits, value: $float) -> $float {
            // SAFETY: the caller vouches for the place.
            unsafe { add(place, value) }
        }
    };
}

floats!(f32: u32, f64: u64);
