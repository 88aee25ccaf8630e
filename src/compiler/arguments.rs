//! The arguments that devicertl adds for both clang and flang.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use devicertl_bitcode::{Target, heap_module};
use devicertl_toolchain::{Arch, Vendor};

use super::job::LINKER_WRAPPER;
use super::{link, vendor_libraries};
use crate::build::{Build, joined};
use crate::store;

/// Assertions, call tracing and checks for common mistakes. `LIBOMPTARGET_DEVICE_RTL_DEBUG` picks
/// among them at run time.
const ALL_DEBUG_KINDS: &str = "-fopenmp-target-debug=7";

/// Selects PTX 9.0, which the newest NVIDIA GPUs need.
pub const PTX_9: &str = "--cuda-feature=+ptx90";

/// What clang and flang both understand.
pub fn for_any_compiler(build: &Build, links: bool) -> Result<Vec<OsString>> {
    let mut args = vec!["-fopenmp".into()];
    for arch in &build.archs {
        args.push(format!("--offload-arch={}", arch.cpu()).into());
    }
    if build.options.debug {
        args.push(ALL_DEBUG_KINDS.into());
    }
    if build.options.check {
        // Reports name variables, and the lines of host code.
        args.push("-g".into());
        args.extend(links.then(|| format!("-Wl,{}", link::UNOPTIMISED).into()));
    }

    if build.vendors().any(|vendor| vendor == Vendor::Amd) {
        args.push(joined(
            "--rocm-device-lib-path=",
            vendor_libraries::rocm_folder(build)?,
        ));
    }
    if links {
        args.extend(for_device_link(build)?);
        args.extend(for_host_link(build)?);
    }
    Ok(args)
}

fn for_device_link(build: &Build) -> Result<Vec<OsString>> {
    let mut args = Vec::new();
    for vendor in build.vendors() {
        let to_linker = OsString::from(format!("-Xoffload-linker-{}", vendor.triple()));
        args.extend([
            to_linker.clone(),
            joined("-L", build.archive_folder(vendor)?),
        ]);
        if let Some(bytes) = build.options.heap_size {
            args.extend([to_linker.clone(), heap_file(build, vendor, bytes)?.into()]);
        }
        if vendor == Vendor::Amd {
            build.llvm.tool("ld.lld")?;
        }
        // Some of the pass's rules must see the whole program.
        if let Some(pass) = build.pass()? {
            let flag = match vendor {
                Vendor::Nvidia => "--plugin-opt=-load-pass-plugin=",
                Vendor::Amd => "--load-pass-plugin=",
            };
            args.extend([to_linker, joined(flag, pass)]);
        }
    }
    if build.needs_ptx_9() {
        let triple = Vendor::Nvidia.triple();
        args.push(format!("-Wl,--device-compiler={triple}={PTX_9}").into());
    }
    for arch in &build.archs {
        if let Arch::Nvidia(name) = arch {
            vendor_libraries::cuda(build)?.check_knows(name)?;
        }
    }
    args.push(joined(
        "-B",
        link::folder(build.virtual_gpu(), build.libraries.root())?,
    ));
    Ok(args)
}

/// Bitcode that replaces the default heap. It is kept, because `devicertl flags` may name it.
fn heap_file(build: &Build, vendor: Vendor, bytes: u64) -> Result<PathBuf> {
    let target = Target::for_triple(vendor.triple()).context("the vendor has no runtime")?;
    let (version, release) = (env!("CARGO_PKG_VERSION"), build.llvm.release());
    let name = format!("heap-{version}-{release}-{}-{bytes}", target.name);
    let folder = store::folder(&name, |folder| {
        devicertl_llvm::load(&build.llvm.library())?;
        store::write_file(&folder.join("heap.o"), &heap_module(target, bytes)?)
    })?;
    Ok(folder.join("heap.o"))
}

fn for_host_link(build: &Build) -> Result<Vec<OsString>> {
    build.llvm.tool(LINKER_WRAPPER)?;
    build.llvm.libomptarget()?;
    build.llvm.libomp()?;
    let flags = link::libomp_flags(&build.llvm)
        .into_iter()
        .filter(|_| !build.relocatable);
    Ok(flags.flat_map(|flag| ["-Xlinker".into(), flag]).collect())
}
