//! The Fortran runtime agrees with flang's own on seeded arguments.

mod arrays;
#[path = "../common/mod.rs"]
mod common;
mod output;

use std::process::Command;
use std::ptr::null;
use std::sync::LazyLock;

use arrays::*;
use common::{seeded, twins};
use devicertl_libs::fortran::{
    assign, character, inquiry, location, matmul, numeric, reduction, transformational,
};
use devicertl_toolchain::Llvm;
use libloading::Library;
use proptest::prelude::*;

/// flang's runtime, which comes only as an archive.
fn host() -> &'static Library {
    static HOST: LazyLock<Library> = LazyLock::new(|| {
        let flang = Llvm::find().and_then(|llvm| llvm.tool("flang"));
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("runtime.so");
        let mut link = Command::new(flang.expect("these tests need flang: run scripts/setup"));
        link.args([
            "-shared",
            "-Wl,--whole-archive,-lflang_rt.runtime,--no-whole-archive",
            "-o",
        ]);
        assert!(link.arg(&library).status().unwrap().success());
        // SAFETY: loading it only sets up its own state.
        unsafe { Library::new(library) }.unwrap()
    });
    &HOST
}

/// Compares the values that the twins return.
macro_rules! same_value {
    ($($module:ident::$name:ident($($argument:expr),*)),*) => {$({
        // SAFETY: the arguments are as flang would pass them.
        let [ours, hosts] = twins!(host(), $module::$name($($argument),*)).map(|it| unsafe { it($($argument),*) });
        let is_nan = |it| PartialOrd::partial_cmp(it, it).is_none();
        prop_assert!(ours == hosts || is_nan(&ours) && is_nan(&hosts), "{}: {ours:?}, not {hosts:?}", stringify!($name));
    })*};
}

/// Compares the arrays that the twins write through their first argument, which starts as `$result`.
macro_rules! same_array {
    ($result:expr, $($module:ident::$name:ident($($argument:expr),*)),*) => {$({
        let [ours, hosts] = twins!(host(), $module::$name(0 $(, $argument)*)).map(|function| {
            let mut result = $result;
            // SAFETY: the arguments are as flang would pass them.
            unsafe { function(result.descriptor() $(, $argument)*) };
            result.contents()
        });
        prop_assert_eq!(ours, hosts, "{}", stringify!($name));
    })*};
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn assignment(of in one_of(&[INTEGERS, COMPLEXES, TEXTS]), (shape, _) in shape_and_dim(), seed: u64, shift in 0..3_usize, reverses: bool) {
        let to = Array::new(of, &shape, seed);
        let from_type = if of.0 == 40 { (40, 2) } else { of };
        let (mut from, mut scalar) = (Array::new(from_type, &shape, !seed), Array::new(from_type, &[], seed));
        same_array!(to.clone(), assign::_FortranAAssign(from.descriptor(), null(), 0), assign::_FortranAAssign(scalar.descriptor(), null(), 0));
        same_array!(Array::result(of, shape.len()), assign::_FortranAAssign(from.descriptor(), null(), 0),
            assign::_FortranAAssignExplicitLengthCharacter(from.descriptor(), null(), 0));
        same_value!(inquiry::_FortranAIsContiguous(from.descriptor()), inquiry::_FortranASize(from.descriptor(), null(), 0));

        // Fortran reads the whole right side before it stores anything.
        for swaps in [false, true] {
            let mut to = to.clone();
            let mut view = to.overlapping(shift, reverses);
            let (to, from) = if swaps { (&mut view, &mut to) } else { (&mut to, &mut view) };
            let (_, expected) = from.contents();
            // SAFETY: both are sections of one array, with the same shape.
            unsafe { assign::_FortranAAssign(to.descriptor(), from.descriptor(), null(), 0) };
            prop_assert_eq!(to.contents().1, expected);
        }
    }

    #[test]
    fn reductions(of in one_of(&[INTEGERS, REALS, COMPLEXES, LOGICALS]), (shape, dim) in shape_and_dim(), seed: u64, has_mask: bool) {
        let (mut array, mut mask) = (Array::new(of, &shape, seed), Array::new(LOGICAL, &shape, !seed));
        let (x, mask, result) = (array.descriptor(), has_mask.then(|| mask.descriptor()), Array::result(of, shape.len() - 1));
        if LOGICALS.contains(&of) {
            same_value!(reduction::_FortranAAll(x, null(), 0, 0), reduction::_FortranAAny(x, null(), 0, 0),
                reduction::_FortranAParity(x, null(), 0, 0), reduction::_FortranACount(x, null(), 0, 0));
            same_array!(result.clone(), reduction::_FortranAAllDim(x, dim, null(), 0), reduction::_FortranAAnyDim(x, dim, null(), 0),
                reduction::_FortranAParityDim(x, dim, null(), 0), reduction::_FortranACountDim(x, dim, 2, null(), 0));
        } else {
            same_array!(result.clone(), reduction::_FortranASumDim(x, dim, null(), 0, mask), reduction::_FortranAProductDim(x, dim, null(), 0, mask));
        }
        if INTEGERS.contains(&of) {
            same_array!(result.clone(), reduction::_FortranAIAllDim(x, dim, null(), 0, mask),
                reduction::_FortranAIAnyDim(x, dim, null(), 0, mask), reduction::_FortranAIParityDim(x, dim, null(), 0, mask));
        }
        if of == INTEGER {
            same_value!(reduction::_FortranASumInteger4(x, null(), 0, 0, mask), reduction::_FortranAProductInteger4(x, null(), 0, 0, mask),
                reduction::_FortranAIAll4(x, null(), 0, 0, mask), location::_FortranAMaxvalInteger4(x, null(), 0, 0, mask));
        } else if of == DOUBLE {
            same_value!(reduction::_FortranASumReal8(x, null(), 0, 0, mask), location::_FortranAMinvalReal8(x, null(), 0, 0, mask));
            // SAFETY: the array is of this type.
            let [ours, hosts] = twins!(host(), reduction::_FortranANorm2_8(0, 0, 0, 0)).map(|it| unsafe { it(x, null(), 0, 0) });
            prop_assert!((ours - hosts).abs() <= 1e-14 * hosts);
        }
    }

    #[test]
    fn locations(of in one_of(&[INTEGERS, REALS, TEXTS]), (shape, dim) in shape_and_dim(), seed: u64, has_mask: bool, back: bool) {
        let [mut array, mut mask, mut value] = [(of, &*shape), (LOGICAL, &shape), (of, &[])].map(|(of, shape)| Array::new(of, shape, seed));
        let (x, mask, value) = (array.descriptor(), has_mask.then(|| mask.descriptor()), value.descriptor());
        same_array!(Array::result(INTEGER, shape.len() - 1), location::_FortranAMaxlocDim(x, 4, dim, null(), 0, mask, back),
            location::_FortranAMinlocDim(x, 4, dim, null(), 0, mask, back), location::_FortranAFindlocDim(x, value, 4, dim, null(), 0, mask, back));
        same_array!(Array::result(LONG, 1), location::_FortranAFindloc(x, value, 8, null(), 0, mask, back));
        if !TEXTS.contains(&of) {
            same_array!(Array::result(of, shape.len() - 1), location::_FortranAMaxvalDim(x, dim, null(), 0, mask),
                location::_FortranAMinvalDim(x, dim, null(), 0, mask));
        }
        if of == DOUBLE {
            same_array!(Array::result(INTEGER, 1), location::_FortranAMaxlocReal8(x, 4, null(), 0, mask, back));
        }
    }

    #[test]
    fn transformations(of in one_of(&[INTEGERS, COMPLEXES, TEXTS]), (shape, dim) in shape_and_dim(), seed: u64, by in -5..5_i64, has: bool) {
        let (rank, rest) = (shape.len(), without(&shape, dim));
        let mut arrays = [(of, &*shape), (LOGICAL, &shape), (of, &[30]), (INTEGER, &rest), (of, &rest), (LONG, &[2])]
            .map(|(of, shape)| Array::new(of, shape, seed));
        let [x, mask, vector, shifts, boundary, mold] = arrays.each_mut().map(Array::descriptor);
        let mut lists = [&[2, 3, 2], &[3, 1, 2]].map(|it| Array::integers(it));
        let [new_shape, order] = lists.each_mut().map(Array::descriptor);
        same_array!(Array::result(of, rank + 1), transformational::_FortranASpread(x, dim + i32::from(has), by, null(), 0));
        same_array!(Array::result(of, 1), transformational::_FortranAPack(x, mask, has.then_some(vector), null(), 0));
        same_array!(Array::result(of, rank), transformational::_FortranAUnpack(vector, mask, x, null(), 0));
        same_array!(Array::result(of, 3), transformational::_FortranAReshape(x, new_shape, Some(vector), has.then_some(order), null(), 0));
        if (of.1 * shape.iter().product::<usize>()) % 8 == 0 {
            same_array!(Array::result(LONG, 1), transformational::_FortranATransfer(x, mold, null(), 0));
        }
        if rank == 1 {
            same_array!(Array::result(of, 1), transformational::_FortranACshiftVector(x, by, null(), 0),
                transformational::_FortranAEoshiftVector(x, by, has.then_some(boundary), null(), 0));
        } else {
            same_array!(Array::result(of, rank), transformational::_FortranACshift(x, shifts, dim, null(), 0),
                transformational::_FortranAEoshift(x, shifts, has.then_some(boundary), dim, null(), 0));
        }
        if rank == 2 {
            same_array!(Array::result(of, 2), transformational::_FortranATranspose(x, null(), 0));
        }
    }

    #[test]
    fn products(types in [0..4_usize, 0..4], [rows, inner, columns] in [0..4_usize, 0..4, 0..4], form in 0..4, seed: u64) {
        const TYPES: [(Type, &str); 4] = [(INTEGER, "Integer4"), ((27, 4), "Real4"), (DOUBLE, "Real8"), ((34, 8), "Complex4")];
        let [(x_type, x_name), (y_type, y_name)] = types.map(|index| TYPES[index]);
        let (variant, x_shape, y_shape): (_, &[usize], &[usize]) = match form {
            0 => ("", &[rows, inner], &[inner, columns]),
            1 => ("", &[inner], &[inner, columns]),
            2 => ("", &[rows, inner], &[inner]),
            _ => ("Transpose", &[inner, rows], &[inner, columns]),
        };
        let (mut x, mut y) = (Array::new(x_type, x_shape, seed), Array::new(y_type, y_shape, !seed));
        let [mut ours, mut hosts] = [0, 1].map(|_| Array::result(INTEGER, x_shape.len() + y_shape.len() - 2));
        matmul::matmul(ours.descriptor(), x.descriptor(), y.descriptor(), form == 3);
        // SAFETY: the function has this type, and the shapes conform.
        unsafe {
            let name = format!("_FortranAMatmul{variant}{x_name}{y_name}");
            let function = host().get::<unsafe extern "C" fn(_, _, _, usize, i32)>(name).unwrap();
            function(hosts.descriptor(), x.descriptor(), y.descriptor(), 0, 0);
        }
        prop_assert_eq!(ours.contents(), hosts.contents());
        let (mut x, mut y) = (Array::new(DOUBLE, &[inner], seed), Array::new(INTEGER, &[inner], !seed));
        same_value!(matmul::_FortranADotProductReal8(x.descriptor(), y.descriptor(), null(), 0));
    }

    #[test]
    fn characters(a in "[ab ]{0,6}", b in "[ab ]{0,3}", back: bool, of in one_of(&[TEXTS]), seed: u64, copies in 0..3_i64) {
        let (x, m, y, n) = (a.as_ptr(), a.len(), b.as_ptr(), b.len());
        same_value!(character::_FortranACharacterCompareScalar1(x, y, m, n), character::_FortranALenTrim1(x, m),
            character::_FortranAIndex1(x, m, y, n, back), character::_FortranAScan1(x, m, y, n, back),
            character::_FortranAVerify1(x, m, y, n, back));
        let mut text = Array::new(of, &[], seed);
        same_array!(Array::result(of, 0), character::_FortranAAdjustl(text.descriptor(), null(), 0),
            character::_FortranAAdjustr(text.descriptor(), null(), 0), character::_FortranATrim(text.descriptor(), null(), 0),
            character::_FortranARepeat(text.descriptor(), copies, null(), 0));
    }

    #[test]
    fn numbers(x in any::<f64>(), single in any::<f32>(), power in -300..300_i64, small in -5.0..100.0_f64) {
        same_value!(numeric::_FortranAExponent8_4(x), numeric::_FortranAFraction8(x), numeric::_FortranASpacing8(x),
            numeric::_FortranARRSpacing8(x), numeric::_FortranAScale8(x, power), numeric::_FortranASetExponent8(x, power),
            numeric::_FortranAExponent4_4(single), numeric::_FortranASpacing4(single), numeric::_FortranARRSpacing4(single),
            numeric::_FortranAScale4(single, power), numeric::_FortranASetExponent4(single, power));
        // SAFETY: any number will do.
        let [ours, hosts] = twins!(host(), numeric::_FortranAErfcScaled8(0)).map(|it| unsafe { it(small) });
        prop_assert!((ours - hosts).abs() <= 1e-14 * hosts);
    }
}
