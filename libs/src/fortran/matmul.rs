//! `matmul` and `dot_product`, of any two numeric or logical types.

use num_complex::{Complex32, Complex64};

use super::File;
use super::array::{Array, not_conformable};
use super::descriptor::Descriptor;
use super::element::{Element, Integer, Number, for_number};
use super::type_info::{Category, Type};

/// A matrix. A vector is a matrix of one column.
#[derive(Clone, Copy)]
struct Matrix {
    base: *mut u8,
    of: Type,
    extents: [usize; 2],
    strides: [isize; 2],
}

impl Matrix {
    #[inline(never)]
    fn of(array: Descriptor) -> Self {
        let mut matrix = Self {
            base: Array::of(array).base(),
            of: array.element_type(),
            extents: [array.extent(0), 1],
            strides: [array.dimension(0).stride as isize, 0],
        };
        if array.rank() > 1 {
            (matrix.extents[1], matrix.strides[1]) =
                (array.extent(1), array.dimension(1).stride as isize);
        }
        matrix
    }

    fn transposed(mut self) -> Self {
        self.extents.reverse();
        self.strides.reverse();
        self
    }

    /// # Safety
    /// The matrix has this element.
    unsafe fn at(&self, row: usize, column: usize) -> Element {
        let offset = row as isize * self.strides[0] + column as isize * self.strides[1];
        // SAFETY: the caller vouches for it.
        unsafe { Element::new(self.base.offset(offset), self.of.code, self.of.bytes) }
    }
}

/// The pairs of elements in column `i` of `x` and column `j` of `y`.
fn pairs<'a>(
    x: &'a Matrix,
    i: usize,
    y: &'a Matrix,
    j: usize,
) -> impl Iterator<Item = (Element, Element)> + 'a {
    if x.extents[0] != y.extents[0] || i >= x.extents[1] || j >= y.extents[1] {
        not_conformable();
    }
    // SAFETY: both have these columns, with the same number of rows.
    (0..x.extents[0]).map(move |row| unsafe { (x.at(row, i), y.at(row, j)) })
}

#[inline(never)]
fn inner_product<T: Number>(x: &Matrix, i: usize, y: &Matrix, j: usize, conjugates: bool) -> T {
    pairs(x, i, y, j).fold(T::ZERO, |total, (a, b)| {
        let a = T::load(a);
        total + if conjugates { a.conjugate() } else { a } * T::load(b)
    })
}

#[inline(never)]
fn any_pair_is_true(x: &Matrix, i: usize, y: &Matrix, j: usize) -> bool {
    pairs(x, i, y, j).any(|(a, b)| a.is_true() && b.is_true())
}

fn dot_product<T: Number>(x: Descriptor, y: Descriptor) -> T {
    inner_product(&Matrix::of(x), 0, &Matrix::of(y), 0, true)
}

/// The type of the product of an `x` and a `y`.
fn product_type(x: Type, y: Type) -> Type {
    let kind = |of: Type| of.bytes >> u32::from(of.code.category() == Category::Complex);
    match (x.code.category(), y.code.category()) {
        (a, b) if a == b => {
            if x.bytes > y.bytes {
                x
            } else {
                y
            }
        }
        (Category::Integer, _) => y,
        (_, Category::Integer) => x,
        _ => Type::intrinsic(Category::Complex, kind(x).max(kind(y))),
    }
}

/// Allocates `result`, and makes it the product of `x`, or of its transpose, and `y`.
#[inline(never)]
pub fn matmul(result: Descriptor, x: Descriptor, y: Descriptor, transposes: bool) {
    let (left, right) = (Matrix::of(x), Matrix::of(y));
    let left = if transposes || x.rank() == 1 {
        left
    } else {
        left.transposed()
    };
    let (rows, columns) = (left.extents[1], right.extents[1]);
    let of = product_type(left.of, right.of);
    result.create(of, |index| {
        if index == 0 && x.rank() > 1 {
            rows
        } else {
            columns
        }
    });
    let result = Array::of(result);
    for j in 0..columns {
        for i in 0..rows {
            let place = result.at(i + j * rows);
            match of.code.category() {
                Category::Logical => {
                    place.set_integer(any_pair_is_true(&left, i, &right, j).into())
                }
                _ => {
                    for_number!(of.code, T => inner_product::<T>(&left, i, &right, j, false).store(place))
                }
            }
        }
    }
}

/// flang names the types of both arguments, which their descriptors give too.
#[cfg(feature = "exports")]
macro_rules! instances {
    ($($type:ident)*) => { instances!(@rows [$($type)*] $($type)*); };
    (@rows $all:tt $($x:ident)*) => { $(instances!(@row $x $all);)* };
    (@row $x:ident [$($y:ident)*]) => { $(instances!(@one "" false $x $y); instances!(@one "Transpose" true $x $y);)* };
    (@one $variant:literal $transposes:literal $x:ident $y:ident) => {
        const _: () = {
            #[unsafe(export_name = concat!("_FortranAMatmul", $variant, stringify!($x), stringify!($y)))]
            #[unsafe(link_section = member!())]
            extern "C" fn instance(result: Descriptor, x: Descriptor, y: Descriptor, _: File, _: i32) {
                matmul(result, x, y, $transposes);
            }
        };
    };
}

#[cfg(feature = "exports")]
instances!(Integer1 Integer2 Integer4 Integer8 Real4 Real8 Complex4 Complex8);
#[cfg(feature = "exports")]
instances!(Logical1 Logical2 Logical4 Logical8);

export! {
    fn _FortranADotProductInteger1(x: Descriptor, y: Descriptor, _: File, _: i32) -> i8 { dot_product::<Integer>(x, y).0 as i8 }
    fn _FortranADotProductInteger2(x: Descriptor, y: Descriptor, _: File, _: i32) -> i16 { dot_product::<Integer>(x, y).0 as i16 }
    fn _FortranADotProductInteger4(x: Descriptor, y: Descriptor, _: File, _: i32) -> i32 { dot_product::<Integer>(x, y).0 as i32 }
    fn _FortranADotProductInteger8(x: Descriptor, y: Descriptor, _: File, _: i32) -> i64 { dot_product::<Integer>(x, y).0 }
    fn _FortranADotProductReal4(x: Descriptor, y: Descriptor, _: File, _: i32) -> f32 { dot_product(x, y) }
    fn _FortranADotProductReal8(x: Descriptor, y: Descriptor, _: File, _: i32) -> f64 { dot_product(x, y) }
    fn _FortranACppDotProductComplex4(result: *mut Complex32, x: Descriptor, y: Descriptor, _: File, _: i32) {
        *result = dot_product(x, y)
    }
    fn _FortranACppDotProductComplex8(result: *mut Complex64, x: Descriptor, y: Descriptor, _: File, _: i32) {
        *result = dot_product(x, y)
    }
    fn _FortranADotProductLogical(x: Descriptor, y: Descriptor, _: File, _: i32) -> bool {
        any_pair_is_true(&Matrix::of(x), 0, &Matrix::of(y), 0)
    }
}
