//! Which host values a kernel's parameters take, and their packing for a launch.

use std::mem::MaybeUninit;

use devicertl_kernel::{Atomic, AtomicValue, Partitioned, Plain, Reduction};

use crate::reduction::Reductions;
use crate::{Buffer, Device, Error, Result};

/// A host value that can be passed for a kernel parameter of type `P`.
///
/// | parameter | argument |
/// |---|---|
/// | `T`, any [`Plain`] type | `T` |
/// | `&[T]` | `&Buffer<T>` |
/// | [`Partitioned<T>`] | `&mut Buffer<T>` |
/// | `&[`[`Atomic<T>`]`]` | `&mut Buffer<T>` |
/// | [`Reduction<T>`] | `&mut T`, which receives the result |
#[diagnostic::on_unimplemented(
    message = "a kernel parameter of type `{P}` does not take `{Self}`",
    note = "`&[T]` takes `&Buffer<T>`; `Partitioned<T>` and `&[Atomic<T>]` take `&mut Buffer<T>`; \
            `Reduction<T>` takes `&mut T`"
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
pub struct Packed<'a> {
    pub(crate) device: Device,
    pub(crate) words: Vec<MaybeUninit<u64>>,
    pub(crate) reductions: Reductions<'a>,
}

impl Packed<'_> {
    pub(crate) fn push<T: Plain>(&mut self, value: T) {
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

    fn push_buffer<T: Plain>(&mut self, buffer: &Buffer<T>) -> Result<()> {
        if buffer.memory.device != self.device {
            let [buffer, kernel] =
                [buffer.memory.device, self.device].map(|device| device.info().uid.clone());
            return Err(Error::WrongDevice { buffer, kernel });
        }
        self.push([buffer.memory.address, buffer.len()]);
        Ok(())
    }
}

macro_rules! arguments {
    ($($bound:ident: $argument:ty => $parameter:ty, |$value:ident, $packed:ident| $pack:expr;)*) => {$(
        impl<T: $bound> sealed::Sealed<$parameter> for $argument {}

        impl<T: $bound> Argument<$parameter> for $argument {
            fn pack(self, $packed: &mut Packed) -> Result<()> {
                let $value = self;
                $pack
            }
        }
    )*};
}

arguments! {
    Plain: T => T, |value, packed| {
        packed.push(value);
        Ok(())
    };
    Plain: &Buffer<T> => &[T], |buffer, packed| packed.push_buffer(buffer);
    Plain: &mut Buffer<T> => Partitioned<'_, T>, |buffer, packed| packed.push_buffer(buffer);
    AtomicValue: &mut Buffer<T> => &[Atomic<T>], |buffer, packed| packed.push_buffer(buffer);
    Plain: &mut T => Reduction<'_, T>, |result, packed| {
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
