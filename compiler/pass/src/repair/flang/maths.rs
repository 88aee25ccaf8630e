//! Maths in Fortran kernels.
//!
//! clang's headers turn `sin` into the vendor's `__nv_sin` or `__ocml_sin_f64`. flang has no such
//! headers. For NVIDIA it emits intrinsics that the back end cannot lower, and for both vendors it
//! calls C functions and Fortran runtime routines that no GPU library defines.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use devicertl_llvm::Module;

use super::libraries::vendor_libraries;
use crate::ir::queries::is_nvidia;
use crate::ir::remark::{edit_each, refuse};

/// The C library's functions that have no exact instruction.
const FUNCTIONS: &[&str] = &[
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "cospi",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "expm1",
    "fmod",
    "hypot",
    "j0",
    "j1",
    "jn",
    "ldexp",
    "lgamma",
    "log",
    "log10",
    "log1p",
    "log2",
    "nextafter",
    "pow",
    "powi",
    "remainder",
    "sin",
    "sinh",
    "sinpi",
    "tan",
    "tanh",
    "tgamma",
    "y0",
    "y1",
    "yn",
];

/// `mod` and `modulo` of reals. The last two arguments say where to report a zero divisor, which
/// no conforming program has; here it gives NaN.
const REMAINDERS: &str = "
declare REAL @FMOD(REAL, REAL)

define linkonce_odr hidden REAL @_FortranAModRealKIND(REAL %a, REAL %p, ptr %file, i32 %line) {
  %remainder = call REAL @FMOD(REAL %a, REAL %p)
  ret REAL %remainder
}

define linkonce_odr hidden REAL @_FortranAModuloRealKIND(REAL %a, REAL %p, ptr %file, i32 %line) {
  %remainder = call REAL @FMOD(REAL %a, REAL %p)
  %negative = fcmp olt REAL %remainder, 0.0
  %negative_divisor = fcmp olt REAL %p, 0.0
  %signs_differ = xor i1 %negative, %negative_divisor
  %inexact = fcmp one REAL %remainder, 0.0
  %wraps = and i1 %signs_differ, %inexact
  %wrapped = fadd REAL %remainder, %p
  %result = select i1 %wraps, REAL %wrapped, REAL %remainder
  ret REAL %result
}";

/// `nint`, whose intrinsic the NVPTX back end can only turn into a call of the C library.
const NEAREST_INTEGER: &str = "
define linkonce_odr hidden INTEGER @NAME(REAL %x) {
  %rounded = call REAL @llvm.round(REAL %x)
  %result = fptosi REAL %rounded to INTEGER
  ret INTEGER %result
}";

/// Points the maths calls in `module` at the vendor's functions, and links in what they need of
/// the vendor's libraries.
pub fn use_the_vendors(module: &Module) -> bool {
    let function = module
        .functions()
        .into_iter()
        .find(|it| !it.is_declaration());
    let (Some(libraries), Some(function)) = (vendor_libraries(), function) else {
        return false;
    };
    if let Err(error) = link(module, &libraries) {
        refuse(
            function,
            &format!("cannot link the vendor's maths library: {error}"),
        );
    }
    true
}

fn link(module: &Module, libraries: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let link_text = |text: String| module.link_portable(module.context().parse(text.as_bytes())?);
    for (kind, real, suffix, fmod) in [
        ("4", "float", "f32", "fmodf"),
        ("8", "double", "f64", "fmod"),
    ] {
        link_text(
            REMAINDERS
                .replace("KIND", kind)
                .replace("REAL", real)
                .replace("FMOD", fmod),
        )?;
        for (intrinsic, integer) in [("lround", "i32"), ("lround", "i64"), ("llround", "i64")] {
            if let Some(nint) = module.function(&format!("llvm.{intrinsic}.{integer}.{suffix}")) {
                let name = format!("__devicertl_nint_{integer}_{suffix}");
                nint.replace_uses_with(module.declare(&name, nint.value_type()));
                link_text(
                    NEAREST_INTEGER
                        .replace("NAME", &name)
                        .replace("REAL", real)
                        .replace("INTEGER", integer),
                )?;
            }
        }
    }
    let mut needed = false;
    for function in module
        .functions()
        .into_iter()
        .filter(|function| function.is_declaration())
    {
        // flang 23 names some of NVIDIA's functions itself.
        needed |= function.name().starts_with("__nv_");
        if let Some(name) = vendor_name(&function.name(), is_nvidia(module)) {
            edit_each(
                function.calls(),
                "called the vendor's maths function",
                |_| Some(()),
            );
            // flang may have linked a private copy already, which serves as well.
            function.replace_uses_with(module.declare(&name, function.value_type()));
            needed = true;
        }
    }
    for path in libraries.iter().filter(|_| needed) {
        module.link_needed(module.context().parse(&fs::read(path)?)?)?;
    }
    Ok(())
}

/// The vendor's name for a C function such as `sinf`, or an intrinsic such as `llvm.sin.f32`.
fn vendor_name(callee: &str, is_nvidia: bool) -> Option<String> {
    let (name, single) = match (&callee.split('.').collect::<Vec<_>>()[..], is_nvidia) {
        (&[name], _) if FUNCTIONS.contains(&name) => (name, false),
        (&[name], _) => (name.strip_suffix('f')?, true),
        (&["llvm", name, "f64", ..], true) => (name, false),
        (&["llvm", name, "f32", ..], true) => (name, true),
        _ => return None,
    };
    // AMD's library lacks these two, and the device's C library has them.
    (FUNCTIONS.contains(&name) && (is_nvidia || !matches!(name, "jn" | "yn"))).then(|| {
        match (is_nvidia, single) {
            (true, false) => format!("__nv_{name}"),
            (true, true) => format!("__nv_{name}f"),
            (false, false) => format!("__ocml_{name}_f64"),
            (false, true) => format!("__ocml_{name}_f32"),
        }
    })
}
