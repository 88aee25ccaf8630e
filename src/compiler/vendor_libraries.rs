//! The vendors' maths libraries, and empty stand-ins for builds that have none.
//!
//! The compiler insists on these libraries unless it is given `-nogpulib`, and that flag also drops
//! the constants behind `-fopenmp-target-debug` and `-fopenmp-assume-*`. Empty libraries keep them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::Result;
use devicertl_llvm::{Context, TargetMachine};
use devicertl_toolchain::{Arch, Cuda, Vendor, rocm_bitcode};

use crate::build::Build;
use crate::store;

/// The CUDA tools for a real NVIDIA GPU.
pub fn cuda(build: &Build) -> Result<Cuda> {
    Ok(build.cuda_path.clone().map_or_else(Cuda::find, Cuda::at)?)
}

/// The value of `--cuda-path`. The virtual GPU supplies its own maths, and needs no CUDA tools.
pub fn cuda_folder(build: &Build) -> Result<PathBuf> {
    if build.virtual_gpu().is_none() {
        return Ok(cuda(build)?.root().into());
    }
    store::folder(&format!("empty-cuda-{}", build.llvm.release()), |root| {
        for folder in ["bin", "include", "lib64"] {
            fs::create_dir(root.join(folder))?;
        }
        // flang knows a toolkit by this program, which it will not have to run.
        store::write_file(&root.join("bin/ptxas"), b"#!/bin/sh\nexit 1\n")?;
        fs::set_permissions(root.join("bin/ptxas"), fs::Permissions::from_mode(0o755))?;
        let libdevice = root.join("nvvm/libdevice/libdevice.10.bc");
        write_empty_library(build, Vendor::Nvidia, &libdevice)
    })
}

/// AMD's device libraries, for a real AMD GPU.
fn rocm(build: &Build) -> Option<PathBuf> {
    let named = build.rocm_path.as_ref();
    named
        .map(|root| root.join("amdgcn/bitcode"))
        .or_else(rocm_bitcode)
}

/// The value of `--rocm-device-lib-path`.
pub fn rocm_folder(build: &Build) -> Result<PathBuf> {
    if let Some(folder) = rocm(build).filter(|_| build.virtual_gpu().is_none()) {
        return Ok(folder);
    }
    store::folder(&format!("no-rocm-{}", build.llvm.release()), |root| {
        write_empty_library(build, Vendor::Amd, &root.join("ocml.bc"))?;
        let switches = [
            "correctly_rounded_sqrt",
            "daz_opt",
            "finite_only",
            "unsafe_math",
            "wavefrontsize64",
        ];
        let mut names = vec!["ockl".to_owned(), "opencl".to_owned()];
        names.extend(
            switches
                .iter()
                .flat_map(|name| ["on", "off"].map(|state| format!("oclc_{name}_{state}"))),
        );
        names.extend([500, 600].map(|version| format!("oclc_abi_version_{version}")));
        names.extend(
            Arch::AMD
                .iter()
                .map(|name| name.replace("gfx", "oclc_isa_version_")),
        );
        for name in names {
            symlink("ocml.bc", root.join(name + ".bc"))?;
        }
        Ok(())
    })
}

fn write_empty_library(build: &Build, vendor: Vendor, path: &Path) -> Result<()> {
    devicertl_llvm::load(&build.llvm.library())?;
    let library = Context::create().module("empty");
    library.set_target(&TargetMachine::new(vendor.triple(), "", "", false)?);
    store::write_file(path, &library.bitcode())
}
