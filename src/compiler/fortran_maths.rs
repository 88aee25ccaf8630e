//! Maths in Fortran kernels on NVIDIA.
//!
//! clang's headers turn `sin` into libdevice's `__nv_sin`. flang has no such headers: it emits
//! LLVM intrinsics that the NVPTX back end cannot lower, and calls of the C library.

use std::fs;
use std::path::Path;

use anyhow::Result;
use devicertl_llvm::{Context, Linkage, Visibility};

/// The C library's functions that NVPTX has no exact instruction for.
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

/// Points the maths calls in the bitcode `file` at libdevice, and links in what they need.
pub fn link_libdevice(file: &Path, libdevice: &Path) -> Result<()> {
    let context = Context::create();
    let module = context.parse(&fs::read(file)?)?;
    let mut needed = false;
    for function in module
        .functions()
        .into_iter()
        .filter(|function| function.is_declaration())
    {
        if let Some(name) = libdevice_name(&function.name()) {
            function.replace_uses_with(module.declare(&name, function.value_type()));
            needed = true;
        }
    }
    if needed {
        let library = context.parse(&fs::read(libdevice)?)?;
        for function in library.functions() {
            // The linker takes such a definition only if it is used, and merges copies of it.
            if !function.is_declaration() && function.linkage() == Linkage::LLVMExternalLinkage {
                function.set_linkage(
                    Linkage::LLVMLinkOnceODRLinkage,
                    Visibility::LLVMHiddenVisibility,
                );
            }
        }
        module.link(library)?;
        fs::write(file, module.bitcode())?;
    }
    Ok(())
}

/// libdevice's name for an intrinsic such as `llvm.sin.f32`, or a C function such as `sinf`.
fn libdevice_name(callee: &str) -> Option<String> {
    let c_name = match callee.split('.').collect::<Vec<_>>()[..] {
        ["llvm", name, "f64"] | ["llvm", name, "f64", "i32"] | [name] => name.to_owned(),
        ["llvm", name, "f32"] | ["llvm", name, "f32", "i32"] => format!("{name}f"),
        _ => return None,
    };
    let known = |name: &str| FUNCTIONS.contains(&name);
    (known(&c_name) || c_name.strip_suffix('f').is_some_and(known))
        .then(|| format!("__nv_{c_name}"))
}
