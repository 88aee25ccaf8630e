//! A static library whose Rust functions C can call, on the host and in target regions.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use devicertl_image::Image;

use devicertl_toolchain::{Arch, Llvm};

use crate::codegen::run;
use crate::package::{Package, target_of};
use crate::profile::Profile;
use crate::rules::Caller;
use crate::{Error, dimensions, maths};

/// The library of the crate in `folder`: its code for the host, and one more object that carries
/// its bitcode for each of `archs`, where clang's link step looks for device code.
pub fn c_library(folder: &Path, archs: &[Arch], target_dir: &Path) -> Result<Vec<u8>, Error> {
    let llvm = Llvm::find()?;
    let package = Package::open(folder, target_dir.into(), Profile::Release)?;
    let scratch = tempfile::tempdir()?;
    let [images, object, library] =
        ["images", "device.o", "library.a"].map(|name| scratch.path().join(name));

    let mut containers = Vec::new();
    for arch in archs {
        let module = package.compile(arch.vendor(), Caller::C)?;
        if !matches!(arch, Arch::Virtual(_)) {
            module.strip_debug_info();
        }
        maths::link(&module, arch)?;
        dimensions::take_users(&module);
        dimensions::answer(&module, |_| true);
        devicertl_bitcode::optimise(&module, target_of(arch.vendor()))?;
        containers.extend(devicertl_image::pack(&Image {
            properties: [("triple", arch.vendor().triple()), ("arch", arch.cpu())].into(),
            code: &module.bitcode(),
        }));
    }
    fs::write(&images, containers)?;
    let mut embed = OsString::from("-fembed-offload-object=");
    embed.push(&images);
    let mut clang = Command::new(llvm.tool("clang")?);
    run(clang
        .args(["-c", "-xc", "/dev/null", "-Xclang"])
        .arg(embed)
        .arg("-o")
        .arg(&object))?;

    fs::copy(package.compile_for_host()?, &library)?;
    run(Command::new(llvm.tool("llvm-ar")?)
        .arg("rs")
        .arg(&library)
        .arg(&object))?;
    Ok(fs::read(library)?)
}
