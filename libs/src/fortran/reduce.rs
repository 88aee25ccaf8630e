//! `reduce`, which calls the program's own operation.

use super::array::{Line, Selection, lines_into};
use super::descriptor::Descriptor;
use super::{File, named};
use crate::stop::stop;

/// # Safety
/// The array's elements are of type `T`.
unsafe fn reduce<T: Copy>(
    selection: &Selection,
    line: Line,
    operation: impl Fn(T, T) -> T,
    identity: Option<&T>,
    (file, at): (File, i32),
) -> T {
    // SAFETY: the caller vouches for the type.
    let values = selection
        .elements(line)
        .map(|(_, it)| unsafe { *it.address().cast::<T>() });
    let result = values.reduce(operation).or(identity.copied());
    result.unwrap_or_else(|| {
        stop!(
            "%s:%d: REDUCE has no elements and no IDENTITY=",
            named(file),
            at
        )
    })
}

/// The entry points for each type, whose operation takes its arguments by reference or by value.
macro_rules! reduce {
    ($($type:ty: $reference:ident $reference_dim:ident $value:ident $value_dim:ident;)*) => {$(
        reduce!(@pair $type, $reference $reference_dim, &$type, &);
        reduce!(@pair $type, $value $value_dim, $type,);
    )*};
    (@pair $type:ty, $whole:ident $along:ident, $argument:ty, $($pass:tt)?) => {
        export! {
            fn $whole(
                array: Descriptor, operation: extern "C" fn($argument, $argument) -> $type, file: File, line: i32,
                _dim: i32, mask: Option<Descriptor>, identity: Option<&$type>, _ordered: bool,
            ) -> $type {
                let operation = |a, b| operation($($pass)? a, $($pass)? b);
                reduce(&Selection::new(array, mask), Line::whole(array), operation, identity, (file, line))
            }

            fn $along(
                result: Descriptor, array: Descriptor, operation: extern "C" fn($argument, $argument) -> $type, file: File,
                line: i32, dim: i32, mask: Option<Descriptor>, identity: Option<&$type>, _ordered: bool,
            ) {
                let (selection, operation) = (Selection::new(array, mask), |a, b| operation($($pass)? a, $($pass)? b));
                for (place, elements) in lines_into(result, array.element_type(), array, dim) {
                    *place.address().cast() = reduce(&selection, elements, operation, identity, (file, line));
                }
            }
        }
    };
}

reduce! {
    i32: _FortranAReduceInteger4Ref _FortranAReduceInteger4DimRef _FortranAReduceInteger4Value _FortranAReduceInteger4DimValue;
    i64: _FortranAReduceInteger8Ref _FortranAReduceInteger8DimRef _FortranAReduceInteger8Value _FortranAReduceInteger8DimValue;
    f32: _FortranAReduceReal4Ref _FortranAReduceReal4DimRef _FortranAReduceReal4Value _FortranAReduceReal4DimValue;
    f64: _FortranAReduceReal8Ref _FortranAReduceReal8DimRef _FortranAReduceReal8Value _FortranAReduceReal8DimValue;
    i32: _FortranAReduceLogical4Ref _FortranAReduceLogical4DimRef _FortranAReduceLogical4Value _FortranAReduceLogical4DimValue;
}
