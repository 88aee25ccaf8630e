//! One element of an array, and the intrinsic types as Rust's.

use core::cmp::Ordering;
use core::ops::{Add, Mul};

use num_complex::{Complex, Complex32, Complex64};

use super::type_info::{Category, Code};
use crate::bytes;
use crate::stop::stop;

/// The address of a value, with its type.
#[derive(Clone, Copy)]
pub struct Element {
    address: *mut u8,
    code: Code,
    bytes: usize,
}

#[cold]
#[inline(never)]
pub fn unsupported() -> ! {
    stop!(
        "on a device, this Fortran operation takes only integers of kinds 1 to 8, and reals and \
         complex numbers of kinds 4 and 8"
    )
}

impl Element {
    /// # Safety
    /// `address` has `bytes` bytes, aligned for the type, as long as the result is used.
    pub unsafe fn new(address: *mut u8, code: Code, bytes: usize) -> Self {
        Self {
            address,
            code,
            bytes,
        }
    }

    /// A character string of `length` characters, each of `kind` bytes.
    ///
    /// # Safety
    /// As for [`Self::new`].
    pub unsafe fn text(address: *const u8, length: usize, kind: usize) -> Self {
        let code = Code::new(Category::Character, kind);
        // SAFETY: the same contract.
        unsafe { Self::new(address.cast_mut(), code, length * kind) }
    }

    pub fn address(self) -> *mut u8 {
        self.address
    }

    pub fn code(self) -> Code {
        self.code
    }

    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// `T` is the number type that the code and the size stand for.
    fn read<T>(self) -> T {
        // SAFETY: this file has checked the type.
        unsafe { self.address.cast::<T>().read() }
    }

    fn write<T>(self, value: T) {
        // SAFETY: this file has checked the type.
        unsafe { self.address.cast::<T>().write(value) }
    }

    /// The value of an integer or a logical.
    pub fn integer(self) -> i64 {
        match self.bytes {
            4 => self.read::<i32>().into(),
            8 => self.read(),
            2 => self.read::<i16>().into(),
            1 => self.read::<i8>().into(),
            _ => unsupported(),
        }
    }

    pub fn set_integer(self, value: i64) {
        match self.bytes {
            4 => self.write(value as i32),
            8 => self.write(value),
            2 => self.write(value as i16),
            1 => self.write(value as i8),
            _ => unsupported(),
        }
    }

    pub fn is_true(self) -> bool {
        self.integer() != 0
    }

    /// Any number, converted.
    #[inline(never)]
    fn converted(self) -> Complex64 {
        match self.code {
            Code::REAL_4 => f64::from(self.read::<f32>()).into(),
            Code::REAL_8 => self.read::<f64>().into(),
            Code::COMPLEX_4 => {
                let Complex { re, im }: Complex32 = self.read();
                Complex::new(re.into(), im.into())
            }
            Code::COMPLEX_8 => self.read(),
            code if code.category() == Category::Integer => (self.integer() as f64).into(),
            _ => unsupported(),
        }
    }

    /// The characters in a string.
    pub fn length(self) -> usize {
        self.bytes >> self.code.character_shift()
    }

    /// The characters from `start` on, but at most `most`.
    pub fn substring(self, start: usize, most: usize) -> Self {
        let (start, shift) = (start.min(self.length()), self.code.character_shift());
        Self {
            address: self.address.wrapping_add(start << shift),
            bytes: most.min(self.length() - start) << shift,
            ..self
        }
    }

    /// A character of a string. Past the end, there are blanks.
    pub fn character(self, index: usize) -> u32 {
        let one = self.substring(index, 1);
        match one.bytes {
            0 => b' '.into(),
            1 => one.read::<u8>().into(),
            2 => one.read::<u16>().into(),
            _ => one.read(),
        }
    }

    /// Copies the bits of `from`, which may overlap. A string is cut, or padded with blanks.
    pub fn assign(self, from: Self) {
        // SAFETY: both have that many bytes.
        unsafe { bytes::copy(self.address, from.address, self.bytes.min(from.bytes)) };
        if self.bytes > from.bytes && self.code.category() == Category::Character {
            self.substring(from.length(), usize::MAX).fill_with(b' ');
        }
    }

    /// Sets each character of a string, or each byte of anything else.
    #[inline(never)]
    pub fn fill_with(self, value: u8) {
        let is_text = self.code.category() == Category::Character;
        let last_of_character = if is_text {
            (1 << self.code.character_shift()) - 1
        } else {
            0
        };
        for at in 0..self.bytes {
            // SAFETY: the element has this byte.
            unsafe {
                *self.address.add(at) = if at & last_of_character == 0 {
                    value
                } else {
                    0
                }
            };
        }
    }

    /// Orders two strings, of which the shorter is taken as padded with blanks.
    pub fn compare_text(self, other: Self) -> Ordering {
        let mut orders = (0..self.length().max(other.length()))
            .map(|at| self.character(at).cmp(&other.character(at)));
        orders
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    }

    /// Fortran's `==`, or `.eqv.`, on values of any intrinsic types that it accepts.
    pub fn equals(self, other: Self) -> bool {
        match (self.code.category(), other.code.category()) {
            (Category::Character, _) => self.compare_text(other).is_eq(),
            (Category::Logical, _) => self.is_true() == other.is_true(),
            (Category::Integer, Category::Integer) => self.integer() == other.integer(),
            _ => self.converted() == other.converted(),
        }
    }
}

/// What Fortran's numbers are computed in. All integers are `i64`, and wrap as they are stored.
pub trait Number: Copy + Add<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    const ONE: Self;

    /// The value of a number of any type.
    fn load(element: Element) -> Self;
    /// Stores it in an element of its own type.
    fn store(self, element: Element);

    fn conjugate(self) -> Self {
        self
    }
}

pub type Integer = core::num::Wrapping<i64>;

impl Number for Integer {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);

    fn load(element: Element) -> Self {
        Self(element.integer())
    }

    fn store(self, element: Element) {
        element.set_integer(self.0);
    }
}

macro_rules! floating {
    ($($type:ty: $code:ident, $zero:expr, $one:expr, |$z:ident| $converted:expr, $conjugate:expr;)*) => {$(
        impl Number for $type {
            const ZERO: Self = $zero;
            const ONE: Self = $one;

            fn load(element: Element) -> Self {
                if element.code == Code::$code {
                    return element.read();
                }
                let $z = element.converted();
                $converted
            }

            fn store(self, element: Element) {
                if element.code == Code::$code { element.write(self) } else { unsupported() }
            }

            fn conjugate(self) -> Self {
                let $z = self;
                $conjugate
            }
        }
    )*};
}

floating! {
    f32: REAL_4, 0.0, 1.0, |z| z.re as f32, z;
    f64: REAL_8, 0.0, 1.0, |z| z.re, z;
    Complex32: COMPLEX_4, Complex::ZERO, Complex::ONE, |z| Complex::new(z.re as f32, z.im as f32), z.conj();
    Complex64: COMPLEX_8, Complex::ZERO, Complex::ONE, |z| z, z.conj();
}

/// Evaluates `$body` with `$number` as the [`Number`] for a type's code.
macro_rules! for_number {
    ($code:expr, $number:ident => $body:expr) => {{
        use $crate::fortran::element::{Integer, unsupported};
        use $crate::fortran::type_info::{Category, Code};
        match $code {
            Code::REAL_4 => {
                type $number = f32;
                $body
            }
            Code::REAL_8 => {
                type $number = f64;
                $body
            }
            Code::COMPLEX_4 => {
                type $number = num_complex::Complex32;
                $body
            }
            Code::COMPLEX_8 => {
                type $number = num_complex::Complex64;
                $body
            }
            code if matches!(code.category(), Category::Integer | Category::Unsigned) => {
                type $number = Integer;
                $body
            }
            _ => unsupported(),
        }
    }};
}
pub(super) use for_number;
