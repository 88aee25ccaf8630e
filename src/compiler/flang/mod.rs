//! Makes flang build device code as clang does under `-foffload-lto`.
//!
//! flang has no such flag. For NVIDIA it assembles each file on its own, so the runtime would never
//! be inlined. Its jobs are therefore edited to stop at bitcode, and run one by one.

mod fir;
mod version;

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use devicertl_toolchain::Vendor;

use super::command_line::CommandLine;
use super::job::{self, Job, LINKER_WRAPPER};
use super::{arguments, vendor_libraries};
use crate::build::{Build, joined};
use crate::libraries::Libraries;

const DEBUG_INFO: &str = "-debug-info-kind=";
const LINE_TABLES: &str = "-debug-info-kind=line-tables-only";
const TO_NVIDIA_LINK: &str = "--device-compiler=nvptx64-nvidia-cuda=";

/// Runs `flang` on the user's command line.
pub fn compile(mut flang: Command, build: &Build, line: &CommandLine) -> Result<()> {
    flang
        .args(arguments::for_any_compiler(build, line.links())?)
        .args(&line.args);
    if build.vendors().any(|vendor| vendor == Vendor::Nvidia) {
        // flang has no `--cuda-path`: it takes the toolkit whose `ptxas` is on PATH.
        let mut path = vendor_libraries::cuda_folder(build)?
            .join("bin")
            .into_os_string();
        path.push(":");
        path.push(env::var_os("PATH").unwrap_or_default());
        flang.env("PATH", path);
    }
    if line.dry_run {
        return job::run(&mut flang);
    }
    let mut jobs = Job::plan(flang, build.scratch()?)?;
    stop_at_bitcode(&mut jobs)?;
    let mut serial = fir::SerialFir::default();
    for mut job in jobs {
        version::choose(&mut job);
        let for_device = job.is_for_device();
        if job.has("-fc1") {
            job.args.extend(plugin(build)?);
        }
        if for_device {
            adapt_device_job(&mut job, build)?;
        } else if job.is(LINKER_WRAPPER) {
            adapt_link(&mut job, build)?;
        }
        if let Some(plugin) = build.check_plugin()?.filter(|_| job.has("-fc1")) {
            job.args.push(plugin);
            // The optimiser removes some mistakes, and adds reads that would look like races.
            job.args.extend(for_device.then(|| "-O0".into()));
        }
        if line.verbose {
            eprintln!("{job}");
        }
        let mut command = fir::command(&job, &mut serial)?;
        if for_device {
            // The plugin links them, once it has given the maths calls the vendor's names.
            command.env("DEVICERTL_FLANG_LIBRARIES", maths_libraries(&job, build)?);
        }
        if job.has("-fc1") {
            let output = job::output(command.stdout(Stdio::inherit()))?;
            version::print_diagnostics(&output.stderr)?;
            job::check(&command, output.status)?;
        } else {
            job::run(&mut command)?;
        }
    }
    Ok(())
}

/// Removes each call of `ptxas`, and has the job before it write bitcode in the object's place.
fn stop_at_bitcode(jobs: &mut Vec<Job>) -> Result<()> {
    // With neither step, the user has asked for the device's assembly itself.
    if jobs
        .iter()
        .any(|job| job.is("ptxas") || job.is("llvm-offload-binary"))
    {
        for job in jobs.iter_mut().filter(|job| is_for_nvidia(job)) {
            replace(job, "-S", "-emit-llvm-bc");
        }
    }
    while let Some(index) = jobs.iter().position(|job| job.is("ptxas")) {
        let assemble = jobs.remove(index);
        let object = assemble.value_of("--output-file");
        let object = object.context("flang's call of ptxas has no output")?;
        for job in jobs.iter_mut().filter(|job| is_for_nvidia(job)) {
            if let Some(ptx) = assemble
                .args
                .iter()
                .find(|&ptx| job.value_of("-o") == Some(ptx))
            {
                replace(job, ptx, object);
            }
        }
    }
    Ok(())
}

fn plugin(build: &Build) -> Result<Option<OsString>> {
    // flang's code does not link without the repairs, whatever the runtime.
    let pass = match build.pass()? {
        None => Libraries::embedded()?.pass(false)?,
        pass => pass,
    };
    Ok(pass.map(|pass| joined("-fpass-plugin=", pass)))
}

fn adapt_device_job(job: &mut Job, build: &Build) -> Result<()> {
    // The virtual GPU's reports name source lines. NVIDIA's assembler can use no more than lines.
    let lines_only = match has_debug_info(job) {
        true => is_for_nvidia(job) && build.virtual_gpu().is_none(),
        false => build.virtual_gpu().is_some(),
    };
    if lines_only {
        job.args.retain(|arg| !starts_with(arg, DEBUG_INFO));
        job.args.push(LINE_TABLES.into());
    }
    // Any request for remarks makes flang keep source lines in the IR, for the errors of later steps.
    job.args.insert(1, "-Rpass-analysis=devicertl".into());
    // ThinLTO cannot bring the runtime into a kernel.
    job.args.retain(|arg| arg != "-flto=thin");
    // Complex division is otherwise a call of compiler-rt, which no GPU has.
    if !job
        .args
        .iter()
        .any(|arg| starts_with(arg, "-complex-range="))
    {
        job.args.push("-complex-range=improved".into());
    }
    if is_for_nvidia(job) {
        // flang cannot pass complex values to a function on NVPTX, so it must expand them inline.
        job.args
            .extend(["-mllvm".into(), "-force-mlir-complex".into()]);
        // The plugin links libdevice later.
        job.remove_pairs("-mlink-builtin-bitcode");
        if build.needs_ptx_9() {
            job.args
                .extend(["-target-feature", "+ptx90"].map(Into::into));
        }
        // libdevice has no vector forms, and the link vectorises later.
        job.args
            .retain(|arg| arg != "-vectorize-loops" && arg != "-vectorize-slp");
    }
    Ok(())
}

fn adapt_link(job: &mut Job, build: &Build) -> Result<()> {
    job.args.push("--device-compiler=-flto=full".into());
    // flang's parallel regions have no wrapper function, and this rewrite crashes on that.
    let no_rewrite = "--device-linker=-mllvm=-openmp-opt-disable-state-machine-rewrite";
    job.args.insert(0, no_rewrite.into());
    for vendor in build.vendors() {
        // Ahead of flang's `-lompdevice`, which may find another runtime in LLVM's own folders.
        let flag = format!("--device-linker={}=", vendor.triple());
        job.args.insert(0, joined(&flag, build.archive(vendor)?));
    }
    if build.has_real(Vendor::Nvidia) {
        // `-g` would switch off the optimiser of `ptxas`.
        job.args
            .retain(|arg| !starts_with(arg, &format!("{TO_NVIDIA_LINK}-g")));
        let flag = format!("{TO_NVIDIA_LINK}--cuda-path=");
        job.args
            .insert(0, joined(&flag, vendor_libraries::cuda(build)?.root()));
    }
    Ok(())
}

/// The vendor's maths libraries for a device job, as a list of paths.
fn maths_libraries(job: &Job, build: &Build) -> Result<OsString> {
    let libraries = match is_for_nvidia(job) {
        true if build.virtual_gpu().is_some() => Vec::new(),
        true => vec![vendor_libraries::cuda(build)?.libdevice()],
        false => job
            .values_of("-mlink-builtin-bitcode")
            .map(PathBuf::from)
            .collect(),
    };
    let libraries: Result<Vec<_>, _> = libraries.iter().map(path::absolute).collect();
    Ok(env::join_paths(libraries?)?)
}

fn is_for_nvidia(job: &Job) -> bool {
    job.value_of("-triple")
        .is_some_and(|triple| triple == Vendor::Nvidia.triple())
}

fn has_debug_info(job: &Job) -> bool {
    job.args.iter().any(|arg| starts_with(arg, DEBUG_INFO))
}

fn starts_with(arg: &OsStr, prefix: &str) -> bool {
    arg.as_bytes().starts_with(prefix.as_bytes())
}

fn replace(job: &mut Job, old: impl AsRef<OsStr>, new: impl Into<OsString>) {
    if let Some(arg) = job.args.iter_mut().find(|arg| *arg == old.as_ref()) {
        *arg = new.into();
    }
}
