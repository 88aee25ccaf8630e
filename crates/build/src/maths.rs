//! Gives the maths of `devicertl-kernel` the vendor's functions.

use std::fs;
use std::path::PathBuf;

use devicertl_kernel::abi::MATH_PREFIX;
use devicertl_llvm::Module;
use devicertl_toolchain::{Arch, Cuda, Vendor, rocm_bitcode};

use crate::{Error, Problem};

/// How the two vendors' functions are named.
const PREFIXES: [&str; 2] = ["__nv_", "__ocml_"];

/// Whether the virtual GPU will supply the function of this name.
pub fn is_the_vendors(name: &str) -> bool {
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Renames the calls, and for a real GPU links what they need.
pub fn link(module: &Module, arch: &Arch) -> Result<(), Error> {
    // Dead code must not need the vendor's libraries.
    module.run_passes("globaldce", None)?;
    let mut is_needed = false;
    for function in module.functions() {
        let symbol = function.name();
        let Some((name, of)) = symbol
            .strip_prefix(MATH_PREFIX)
            .and_then(|it| it.split_once('.'))
        else {
            continue;
        };
        let [nvidia, amd] = PREFIXES;
        let name = match arch.vendor() {
            Vendor::Nvidia if of == "f32" => format!("{nvidia}{name}f"),
            Vendor::Nvidia => format!("{nvidia}{name}"),
            Vendor::Amd => format!("{amd}{}_{of}", name.replace("fast_", "native_")),
        };
        function.replace_uses_with(module.declare(&name, function.value_type()));
        function.erase();
        is_needed = true;
    }
    if !is_needed {
        return Ok(());
    }
    for path in libraries(arch)? {
        module.link_needed(module.context().parse(&fs::read(path)?)?)?;
    }
    Ok(())
}

fn libraries(arch: &Arch) -> Result<Vec<PathBuf>, Error> {
    Ok(match arch {
        Arch::Virtual(_) => Vec::new(),
        Arch::Nvidia(_) => vec![Cuda::find()?.libdevice()],
        Arch::Amd(_) => {
            let folder = rocm_bitcode().ok_or(Problem::NoRocm)?;
            let processor = arch.cpu().split(':').next().unwrap_or_default();
            let version = processor.replace("gfx", "oclc_isa_version_");
            let names = [
                "ocml",
                "oclc_finite_only_off",
                "oclc_unsafe_math_off",
                &version,
            ];
            // Later releases of ROCm read these two from the function's attributes.
            let older = ["oclc_daz_opt_off", "oclc_correctly_rounded_sqrt_on"];
            let file = |name| folder.join(format!("{name}.bc"));
            let older = older.map(file).into_iter().filter(|it| it.exists());
            names.map(file).into_iter().chain(older).collect()
        }
    })
}
