//! The C++ library's constants, in device code.
//!
//! clang emits a variable for a device only if it is `declare target`, even an `inline constexpr`
//! one. Code that binds a reference to `std::nullopt`, calls `std::ranges::sort` or compares
//! iterators in C++20 then does not link, above all without optimisation. The standard fixes these
//! objects' values, so they are defined here.

use std::f64::consts;

use devicertl_llvm::{Linkage, Module, Value, Visibility};

use crate::ir::queries::is_gpu;

/// How the mangled names of objects of empty classes start: tags, and function objects.
const EMPTY: [&str; 9] = [
    "_ZNSt6ranges",
    "_ZNSt8__detail11__synth3way",
    "_ZSt7nullopt",
    "_ZSt8in_place",
    "_ZSt13in_place_type",
    "_ZSt14in_place_index",
    "_ZSt6ignore",
    "_ZSt19piecewise_construct",
    "_ZSt16default_sentinel",
];

/// libstdc++'s values for the members of `strong_ordering` and its kin.
const ORDERINGS: [(&str, i8); 5] = [
    ("4lessE", -1),
    ("5equalE", 0),
    ("10equivalentE", 0),
    ("7greaterE", 1),
    ("9unorderedE", 2),
];

/// `std::numbers`.
const NUMBERS: [(&str, f64); 13] = [
    ("1eE", consts::E),
    ("5log2eE", consts::LOG2_E),
    ("6log10eE", consts::LOG10_E),
    ("2piE", consts::PI),
    ("6inv_piE", consts::FRAC_1_PI),
    ("10inv_sqrtpiE", consts::FRAC_2_SQRT_PI / 2.0),
    ("3ln2E", consts::LN_2),
    ("4ln10E", consts::LN_10),
    ("5sqrt2E", consts::SQRT_2),
    ("5sqrt3E", 1.732_050_807_568_877_2),
    ("9inv_sqrt3E", 0.577_350_269_189_625_7),
    ("6egammaE", consts::EULER_GAMMA),
    ("3phiE", consts::GOLDEN_RATIO),
];

/// Defines each such constant that `module` only declares.
pub fn define(module: &Module) -> bool {
    let declared = module
        .globals()
        .into_iter()
        .filter(|it| is_gpu(module) && it.is_declaration());
    declared
        .filter_map(|variable| define_one(module, variable))
        .count()
        > 0
}

fn define_one(module: &Module, declared: Value) -> Option<()> {
    let name = declared.name();
    let (bytes, bits) = value_of(&name)?;
    (module.size_of(declared.value_type()) == bytes).then_some(())?;
    let value = module.context().int(8 * bytes as u32).constant(bits);
    declared.set_name("");
    let defined = module.add_global(&name, value.type_of(), declared.type_of().address_space()?);
    defined.set_initializer(value);
    defined.set_constant(true);
    defined.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    declared.replace_uses_with(defined);
    declared.erase();
    Some(())
}

/// The size and the bits of the constant of this name.
fn value_of(name: &str) -> Option<(u64, u64)> {
    if EMPTY.iter().any(|start| name.starts_with(start)) {
        Some((1, 0))
    } else if let Some(number) = name.strip_prefix("_ZNSt7numbers") {
        let (_, value) = NUMBERS.iter().find(|(known, _)| *known == number)?;
        Some((8, value.to_bits()))
    } else if let Some((_, member)) = name.strip_prefix("_ZNSt")?.split_once("_ordering") {
        let (_, value) = ORDERINGS.iter().find(|(known, _)| *known == member)?;
        Some((1, (*value as u8).into()))
    } else {
        (name.contains("basic_string") && name.ends_with("4nposE")).then_some((8, u64::MAX))
    }
}
