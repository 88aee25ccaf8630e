//! Compiles a crate of Rust kernels for GPUs, from `build.rs`.
//!
//! ```no_run
//! fn main() -> Result<(), devicertl_build::Error> {
//!     devicertl_build::kernels("kernels", "sm_90,gfx90a,virtual32,virtual64")
//! }
//! ```
//!
//! The program then embeds the result with `devicertl_host::include_kernels!()`.

mod archs;
mod c_library;
mod codegen;
mod dimensions;
mod entries;
mod error;
mod maths;
mod package;
mod profile;
mod rules;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use devicertl_image::Image;
use devicertl_kernel::abi::{
    FEATURES_PROPERTY, HOST_FEATURES_PROPERTY, KERNEL_PROPERTY, STACK_PROPERTY,
};
use devicertl_toolchain::Arch;

#[doc(hidden)]
pub use c_library::c_library;
pub use error::Error;
use error::Problem;
use package::Package;
use profile::Profile;
use rules::Caller;

/// The stack for each thread of a kernel with indirect calls or recursion. Formatting a float, the
/// deepest thing that `core` does, takes about half of it.
const UNBOUNDED_STACK_BYTES: &str = "8192";

/// Compiles the `#![no_std]` library in `folder`, which is relative to the package, for each of
/// `archs`. Call it once, from a build script.
///
/// `archs` is a list with commas, of names such as `sm_90`, `gfx90a`, `virtual32`, `virtual64` and
/// `native`. `available` stands for two virtual GPUs and the real ones whose tools are here. The
/// environment variable `DEVICERTL_ARCH` replaces the list.
///
/// `DEVICERTL_KERNELS=debug` adds overflow checks and `debug_assert!`. `check` does that too, and has
/// the virtual GPUs look for races, bad accesses and uninitialised values.
///
/// NVIDIA's GPUs need `ptxas`, and AMD's need LLVM's `ld.lld`. The virtual GPU needs neither.
pub fn kernels(folder: impl AsRef<Path>, archs: &str) -> Result<(), Error> {
    println!("cargo::rerun-if-env-changed=DEVICERTL_ARCH");
    let chosen = env::var("DEVICERTL_ARCH")
        .ok()
        .filter(|list| !list.is_empty());
    let archs = archs::parse(chosen.as_deref().unwrap_or(archs))?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(Problem::NotInBuildScript)?);
    let profile = Profile::from_env()?;
    let mut package = Package::open(
        folder.as_ref(),
        devicertl_bitcode::shared_target_dir(&out),
        profile,
    )?;
    package.follow_dependent()?;
    println!("cargo::rerun-if-changed=Cargo.toml");

    let mut containers = Vec::new();
    for arch in &archs {
        let module = package.compile(arch.vendor(), Caller::Host)?;
        let mut properties = BTreeMap::from([
            ("triple".to_owned(), arch.vendor().triple().to_owned()),
            ("arch".to_owned(), arch.to_string()),
            (
                HOST_FEATURES_PROPERTY.into(),
                package.host_features.join(","),
            ),
        ]);
        if let Some(features) = &package.features {
            let key = format!("{FEATURES_PROPERTY}{}", package.library);
            properties.insert(key, features.join(","));
        }
        let kernels = entries::add(&module, arch.vendor())?;
        if kernels.is_empty() {
            return Err(Problem::NoKernels(folder.as_ref().into()).into());
        }
        let (spatial, mut flat) = (dimensions::take_users(&module), Vec::new());
        for entry in kernels {
            let has_dimensions = spatial.contains(&entry.function);
            flat.extend((!has_dimensions).then_some(entry.function));
            let (symbol, dimensions) = (entry.function.name(), if has_dimensions { 3 } else { 1 });
            properties.insert(
                format!("{KERNEL_PROPERTY}{}", entry.signature),
                format!("{symbol} {dimensions} {}", entry.max_threads),
            );
        }
        let is_checked = profile == Profile::Check && matches!(arch, Arch::Virtual(_));
        let flat = (!spatial.is_empty()).then_some(&*flat);
        let machine = codegen::optimise(&module, arch, flat, is_checked)?;
        if is_checked {
            devicertl_retarget::check_all(&module, &folder.as_ref().canonicalize()?);
        }
        if codegen::stack_is_unbounded(&module) {
            properties.insert(STACK_PROPERTY.into(), UNBOUNDED_STACK_BYTES.into());
        }
        containers.extend(devicertl_image::pack(&Image {
            properties: properties
                .iter()
                .map(|(key, value)| (&**key, &**value))
                .collect(),
            code: &codegen::image(module, &machine, arch)?,
        }));
    }
    for source in package.sources(archs[0].vendor())? {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    Ok(fs::write(out.join("devicertl-kernels"), containers)?)
}
