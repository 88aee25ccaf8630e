//! Builds a folder that holds the programs, this runner, and a host runtime that needs no LLVM.
//!
//! ```text
//! run, runner          the script, and this executable
//! programs/BUILD/NAME  a workload in one build
//! lib/                 libomptarget, libomp and the kernel timer
//! twins/, measure/     sources, for a machine that has nvcc
//! build-seconds.json   how long each program took to build
//! ```

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use devicertl_toolchain::{Arch, Vendor, start_bundle};

use crate::builds::OPENMP;
use crate::compiler::{self, BENCHES, Compiler};
use crate::results::BuildSeconds;
use crate::tool::{copy_files, output_of, sources, stem};
use crate::twins;

const BUILD_SECONDS: &str = "build-seconds.json";

const RUN_SCRIPT: &str = r#"#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
exec "$here/runner" run --bundle "$here" "$@"
"#;

#[derive(Args)]
pub struct Options {
    /// Where to put it. Programs that are already there stay, unless they are built again
    folder: PathBuf,
    /// The GPU to build for, such as sm_90 or gfx90a
    #[arg(long, default_value = "native")]
    arch: String,
    /// Build only these workloads
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    only: Vec<String>,
    /// The ways to build each workload
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values = OPENMP)]
    #[arg(value_parser = PossibleValuesParser::new(OPENMP))]
    builds: Vec<String>,
    /// Add the Rust kernels. The GPU's machine then needs LLVM's liboffload
    #[arg(long)]
    rust: bool,
    /// Name the builds BUILD+LABEL, to compare two versions of devicertl in one run
    #[arg(long)]
    label: Option<String>,
    /// Upstream's runtime for the compiler's release, in nvptx/ and amdgpu/ [default: LLVM 22's]
    #[arg(long, value_name = "FOLDER")]
    upstream: Option<PathBuf>,
    /// The command to build with [default: this checkout's]
    #[arg(long, value_name = "PATH")]
    devicertl: Option<PathBuf>,
}

pub fn create(options: &Options) -> Result<()> {
    let arch = match &Arch::parse_list(&options.arch)?[..] {
        [arch @ (Arch::Nvidia(_) | Arch::Amd(_))] => arch.clone(),
        _ => anyhow::bail!("a bundle is for one real GPU: give --arch sm_90, gfx90a or the like"),
    };
    let workloads = chosen_workloads(&options.only)?;
    let compiler = Compiler::new(
        arch,
        options.devicertl.clone().map_or_else(build_command, Ok)?,
        options.upstream.clone(),
    )?;
    let folder = &options.folder;
    start_bundle(folder, RUN_SCRIPT)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    fs::copy(env::current_exe()?, folder.join("runner"))?;

    let mut seconds = build_seconds(folder)?;
    for source in &workloads {
        for build in options
            .builds
            .iter()
            .filter(|it| compiler::can_build(it, source))
        {
            let name = match &options.label {
                Some(label) => format!("{build}+{label}"),
                None => build.clone(),
            };
            eprintln!("building {name}/{}", stem(source));
            let programs = folder.join("programs").join(&name);
            fs::create_dir_all(&programs)?;
            let taken = compiler.build(build, source, &programs.join(stem(source)))?;
            seconds.entry(name).or_default().insert(stem(source), taken);
            fs::write(folder.join(BUILD_SECONDS), serde_json::to_vec(&seconds)?)?;
        }
    }
    if options.rust {
        eprintln!("building rust/rust");
        let mut cargo = cargo_build("devicertl-bench-rust");
        output_of(cargo.env("DEVICERTL_ARCH", compiler.arch.cpu()))?;
        fs::create_dir_all(folder.join("programs/rust"))?;
        fs::copy(
            built("devicertl-bench-rust")?,
            folder.join("programs/rust/rust"),
        )?;
    }

    if compiler.arch.vendor() == Vendor::Nvidia {
        compiler.build_kernel_timer(&folder.join("lib"))?;
        for part in ["twins", "measure"] {
            copy_files(&Path::new(BENCHES).join(part), &folder.join(part))?;
        }
        twins::build_missing(folder, compiler.arch.cpu())?;
    }
    eprintln!("On the GPU's machine, run {}", folder.join("run").display());
    Ok(())
}

pub fn build_seconds(bundle: &Path) -> Result<BuildSeconds> {
    let file = bundle.join(BUILD_SECONDS);
    match file.exists() {
        true => Ok(serde_json::from_slice(&fs::read(file)?)?),
        false => Ok(BuildSeconds::new()),
    }
}

fn chosen_workloads(only: &[String]) -> Result<Vec<PathBuf>> {
    let folder = Path::new(BENCHES).join("workloads");
    let mut all = [sources(&folder, "c")?, sources(&folder, "f90")?].concat();
    let names: Vec<_> = all.iter().map(|source| stem(source)).collect();
    for name in only {
        let known = names.join(", ");
        ensure!(
            names.contains(name),
            "no workload {name}: there are {known}"
        );
    }
    all.retain(|source| only.is_empty() || only.contains(&stem(source)));
    Ok(all)
}

fn build_command() -> Result<PathBuf> {
    output_of(&mut cargo_build("devicertl-cli"))?;
    built("devicertl")
}

/// Builds a package of this checkout, in the profile of this executable.
fn cargo_build(package: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(BENCHES).args(["build", "-p", package]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo
}

/// Cargo puts what it builds beside this executable.
fn built(executable: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(executable))
}
