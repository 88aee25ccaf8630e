//! Which host values a kernel's parameters take, and their packing for a launch.

use std::mem::MaybeUninit;

use devicertl_kernel::abi::SHARED_ALIGNMENT;
use devicertl_kernel::team::Cell;
use devicertl_kernel::{
    Atomic, AtomicValue, Element, Partitioned, PartitionedView, Plain, Reduction, View,
};

use crate::hazards::Access;
use crate::reduction::Reductions;
use crate::{Buffer, Device, Error, Result, Shaped, Slice, SliceMut};

/// The argument for a `&[team::Cell<T>]`: that many cells for each team.
#[derive(Clone, Copy, Debug)]
pub struct TeamShared(pub usize);

/// A host value that can be passed for a kernel parameter of type `P`.
///
/// | parameter | argument |
/// |---|---|
/// | `T`, any [`Element`] | `T` |
/// | `&[T]` | `&Buffer<T>`, or a [`Slice`] |
/// | [`Partitioned<T>`], `&[`[`Atomic<T>`]`]` | `&mut Buffer<T>`, or a [`SliceMut`] |
/// | [`View<T>`], [`PartitionedView<T>`] | [`Buffer::view`], [`Buffer::view_mut`] |
/// | `&[`[`Cell<T>`]`]` | [`TeamShared`] |
/// | [`Reduction<T>`] | `&mut T`, which receives the result |
#[diagnostic::on_unimplemented(
    message = "a kernel parameter of type `{P}` does not take `{Self}`",
    note = "`&[T]` takes `&Buffer<T>`; `Partitioned<T>` and `&[Atomic<T>]` take `&mut Buffer<T>`; \
            views take `view` and `view_mut`; `&[Cell<T>]` takes `TeamShared`; `Reduction<T>` takes `&mut T`"
)]
pub trait Argument<P>: Sized + sealed::Sealed<P> {
    #[doc(hidden)]
    fn pack(self, packed: &mut Packed) -> Result<()>;
}

/// A tuple with one [`Argument`] for each of a kernel's parameters.
#[diagnostic::on_unimplemented(
    message = "a kernel with the parameters `{P}` does not take `{Self}`"
)]
pub trait Arguments<P>: Sized + sealed::SealedTuple<P> {
    #[doc(hidden)]
    fn pack(self, packed: &mut Packed) -> Result<()>;
}

mod sealed {
    pub trait Sealed<P> {}
    pub trait SealedTuple<P> {}
}

/// A launch's arguments, in the words that `devicertl_kernel::abi::Parameter` reads.
pub struct Packed {
    device: Device,
    pub(crate) words: Vec<MaybeUninit<u64>>,
    pub(crate) accesses: Vec<Access>,
    pub(crate) shared_bytes: u32,
    pub(crate) reductions: Reductions,
}

impl Packed {
    pub(crate) fn new(device: Device, teams: usize) -> Self {
        Self {
            device,
            words: Vec::with_capacity(32),
            accesses: Vec::new(),
            shared_bytes: 0,
            reductions: Reductions::new(teams),
        }
    }

    fn push<T: Element>(&mut self, value: T) {
        let start = self.words.len();
        self.words
            .resize(start + size_of::<T>().div_ceil(8), MaybeUninit::zeroed());
        // SAFETY: the words from `start` have room for a `T`.
        unsafe {
            self.words[start..]
                .as_mut_ptr()
                .cast::<T>()
                .write_unaligned(value)
        };
    }

    fn push_view<T: Element, const D: usize>(
        &mut self,
        slice: Slice<T>,
        extent: [usize; D],
        writes: bool,
    ) -> Result<()> {
        self.accesses.push(slice.access_by(self.device, writes)?);
        self.push(slice.side().1);
        self.push(extent);
        Ok(())
    }

    fn push_slice<T: Element>(&mut self, slice: Slice<T>, writes: bool) -> Result<()> {
        self.push_view(slice, [slice.len()], writes)
    }

    fn push_cells<T>(&mut self, length: usize) -> Result<()> {
        // No GPU has this much, and the driver refuses less.
        const MOST_BYTES: u128 = 1 << 20;
        let start = (self.shared_bytes as usize).next_multiple_of(SHARED_ALIGNMENT);
        let bytes = start as u128 + length as u128 * size_of::<T>() as u128;
        if bytes > MOST_BYTES {
            return Err(Error::TooMuchShared { bytes });
        }
        self.shared_bytes = bytes as u32;
        self.push([start, length]);
        Ok(())
    }
}

macro_rules! arguments {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty, |$value:ident, $packed:ident| $pack:expr;)*) => {$(
        impl<$($generics)*> sealed::Sealed<$parameter> for $argument {}

        impl<$($generics)*> Argument<$parameter> for $argument {
            fn pack(self, $packed: &mut Packed) -> Result<()> {
                let $value = self;
                $pack
            }
        }
    )*};
}

arguments! {
    [T: Element] T => T, |value, packed| {
        packed.push(value);
        Ok(())
    };
    [T: Element] &Buffer<T> => &[T], |buffer, packed| packed.push_slice(buffer.into(), false);
    [T: Element] Slice<'_, T> => &[T], |slice, packed| packed.push_slice(slice, false);
    [T: Element] &mut Buffer<T> => Partitioned<'_, T>, |buffer, packed| packed.push_slice((&*buffer).into(), true);
    [T: Element] SliceMut<'_, T> => Partitioned<'_, T>, |slice, packed| packed.push_slice(slice.0, true);
    [T: AtomicValue] &mut Buffer<T> => &[Atomic<T>], |buffer, packed| packed.push_slice((&*buffer).into(), true);
    [T: AtomicValue] SliceMut<'_, T> => &[Atomic<T>], |slice, packed| packed.push_slice(slice.0, true);
    [T: Element, const D: usize] Shaped<Slice<'_, T>, D> => View<'_, T, D>, |view, packed| {
        packed.push_view(view.slice, view.extent, false)
    };
    [T: Element, const D: usize] Shaped<SliceMut<'_, T>, D> => PartitionedView<'_, T, D>, |view, packed| {
        packed.push_view(view.slice.0, view.extent, true)
    };
    [T: Plain] TeamShared => &[Cell<T>], |cells, packed| packed.push_cells::<T>(cells.0);
    [T: Plain] &mut T => Reduction<'_, T>, |result, packed| {
        let addresses = packed.reductions.add(packed.device, result)?;
        packed.push(addresses);
        Ok(())
    };
}

macro_rules! tuples {
    ($($argument:ident $parameter:ident),*) => {
        impl<$($argument, $parameter),*> sealed::SealedTuple<($($parameter,)*)> for ($($argument,)*) {}

        impl<$($argument: Argument<$parameter>, $parameter),*> Arguments<($($parameter,)*)> for ($($argument,)*) {
            #[allow(non_snake_case, unused_variables)]
            fn pack(self, packed: &mut Packed) -> Result<()> {
                let ($($argument,)*) = self;
                $(Argument::<$parameter>::pack($argument, packed)?;)*
                Ok(())
            }
        }

        tuples!(@shorter $($argument $parameter),*);
    };
    (@shorter) => {};
    (@shorter $_argument:ident $_parameter:ident $(, $argument:ident $parameter:ident)*) => {
        tuples!($($argument $parameter),*);
    };
}

tuples!(A1 P1, A2 P2, A3 P3, A4 P4, A5 P5, A6 P6, A7 P7, A8 P8, A9 P9, A10 P10, A11 P11, A12 P12);
