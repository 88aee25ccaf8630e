//! Makes flang build device code as clang does under `-foffload-lto`.
//!
//! flang has no such flag. For NVIDIA it assembles each file on its own, so the runtime would never
//! be inlined. Its jobs are therefore edited to stop at bitcode.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_toolchain::Vendor;

use super::{Job, arguments, fortran_maths, maths};
use crate::build::{Build, joined};

/// Adds devicertl's arguments to a call of flang.
pub fn prepare(flang: &mut Command, build: &Build, links: bool) -> Result<()> {
    flang.args(arguments::for_any_compiler(build, links)?);
    if build.virtual_gpu().is_some() {
        // The virtual GPU's reports name source lines.
        flang.arg("-gline-tables-only");
    }
    if uses_cuda(build) {
        // flang has no `--cuda-path`: it picks the PTX version of the toolkit on PATH.
        let mut path = maths::cuda(build)?.root().join("bin").into_os_string();
        path.push(":");
        path.push(env::var_os("PATH").unwrap_or_default());
        flang.env("PATH", path);
    }
    Ok(())
}

/// Edits flang's jobs.
pub fn adapt(jobs: &mut Vec<Job>, build: &Build) -> Result<()> {
    while let Some(index) = jobs.iter().position(|job| job.is("ptxas")) {
        let assemble = jobs.remove(index);
        let object = assemble.value_of("--output-file");
        let object = object.context("flang's call of ptxas has no output")?;
        for job in jobs.iter_mut().filter(|job| compiles_for_nvidia(job)) {
            if let Some(ptx) = job.value_of("-o").filter(|ptx| assemble.has(ptx)) {
                let ptx = ptx.to_owned();
                replace(job, &ptx, object.into());
                replace(job, &"-S".into(), "-emit-llvm-bc".into());
            }
        }
    }
    for job in jobs {
        if job.has("-fopenmp-is-target-device") {
            job.args
                .extend(build.pass().map(|pass| joined("-fpass-plugin=", pass)));
        }
        if compiles_for_nvidia(job) {
            // Without a toolkit flang picks a PTX version that is too old for any supported GPU.
            replace(job, &"+ptx42".into(), "+ptx78".into());
            // libdevice has no vector forms, and the link vectorises later.
            job.args
                .retain(|arg| arg != "-vectorize-loops" && arg != "-vectorize-slp");
        }
        if job.is("clang-linker-wrapper") {
            let mut flags = vec!["--device-compiler=-flto=full".into()];
            if uses_cuda(build) {
                flags.push(joined(
                    "--device-compiler=nvptx64-nvidia-cuda=--cuda-path=",
                    maths::cuda(build)?.root(),
                ));
            }
            job.args.splice(0..0, flags);
        }
    }
    Ok(())
}

/// Completes the output of a job that has just run.
pub fn finish(job: &Job, build: &Build) -> Result<()> {
    match job.value_of("-o") {
        Some(output)
            if compiles_for_nvidia(job) && job.has("-emit-llvm-bc") && uses_cuda(build) =>
        {
            devicertl_llvm::load(&build.llvm.library())?;
            fortran_maths::link_libdevice(Path::new(output), &maths::cuda(build)?.libdevice())
        }
        _ => Ok(()),
    }
}

fn uses_cuda(build: &Build) -> bool {
    build.virtual_gpu().is_none() && build.vendors().any(|vendor| vendor == Vendor::Nvidia)
}

fn compiles_for_nvidia(job: &Job) -> bool {
    job.has("-fc1")
        && job
            .value_of("-triple")
            .is_some_and(|triple| triple == Vendor::Nvidia.triple())
}

fn replace(job: &mut Job, old: &OsString, new: OsString) {
    if let Some(arg) = job.args.iter_mut().find(|arg| *arg == old) {
        *arg = new;
    }
}
