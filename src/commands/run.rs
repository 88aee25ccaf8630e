//! `devicertl run`: build a program in a temporary folder and become it.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use devicertl_host::Device;

use super::devices::openmp_number;
use crate::build::{Build, joined};
use crate::compiler::{self, CommandLine, Language};
use crate::options::BuildOptions;

const EXAMPLES: &str = "\
Examples:
  devicertl run app.c -- input.dat 100       pass arguments to the program
  devicertl run main.f90 solver.f90          several files
  devicertl run --device 1 app.c             on the second GPU
  devicertl run --arch virtual64 app.cpp     as on an AMD GPU
  devicertl run --arch virtual32 --seed 7 app.c   one repeatable order of threads";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// C, C++ or Fortran sources, and any objects or libraries to link
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    options: BuildOptions,

    /// Build for this device and run on it, in place of --arch: see `devicertl devices`
    #[arg(long, value_name = "N|UID")]
    device: Option<String>,

    /// Run on the virtual GPU, in the repeatable order that this number picks
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Optimisation level
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2")]
    optimisation: String,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<OsString>,

    /// Search a folder for included files
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<OsString>,

    /// Pass any other flag to the compiler, as in `-X -std=c++20`
    #[arg(short = 'X', value_name = "FLAG", allow_hyphen_values = true)]
    compiler_flags: Vec<OsString>,

    /// Arguments for the program
    #[arg(last = true)]
    args: Vec<OsString>,
}

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        self.execute_with(&[])
    }

    /// Builds with `--check`.
    pub fn checked(mut self) -> Self {
        self.options.check = true;
        self
    }

    /// Runs the program with these variables added to its environment.
    pub fn execute_with(self, environment: &[(&str, &str)]) -> Result<ExitCode> {
        let language = self.language()?;
        let mut options = self.options.clone();
        let device = self
            .device
            .as_deref()
            .map(Device::choose)
            .transpose()?
            .map(Device::info);
        if let Some(device) = device {
            options.arch = Some(device.arch.clone());
        }
        if self.seed.is_some() && options.arch().is_none() {
            options.arch = Some("virtual32".into());
        }
        let mut line = CommandLine::parse(language, self.compiler_arguments(language))?;
        let build = line.build(options)?;
        ensure!(
            self.seed.is_none() || build.virtual_gpu().is_some(),
            "a real GPU has no seed. Drop --seed, or use `--arch virtual32`"
        );
        eprintln!("devicertl: building and running on {}", destination(&build));

        let scratch = build.scratch()?;
        let executable = scratch.join("program");
        line.args.extend(["-o".into(), executable.clone().into()]);
        if language == Language::Fortran {
            line.args.extend(["-module-dir".into(), scratch.into()]);
        }
        compiler::compile(&build, &line)?;

        // An open file outlives its folder, so nothing is left to clean up, and the program can
        // replace this process: its signals and exit status then need no passing on.
        let executable = File::open(executable).context("the compiler wrote no program")?;
        drop(build);
        let mut program = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd()));
        program
            .arg0(self.files[0].with_extension(""))
            .args(self.args)
            .envs(environment.iter().copied());
        // Otherwise a kernel that cannot be launched would quietly run on the host.
        if std::env::var_os("OMP_TARGET_OFFLOAD").is_none() {
            program.env("OMP_TARGET_OFFLOAD", "mandatory");
        }
        if let Some(device) = device {
            program.env("OMP_DEFAULT_DEVICE", openmp_number(device)?.to_string());
        }
        if let Some(seed) = self.seed {
            program.env("DEVICERTL_SEED", seed.to_string());
        }
        Err(program.exec()).context("cannot start the program (TMPDIR must allow executables)")
    }

    /// The language whose compiler can build all the files.
    fn language(&self) -> Result<Language> {
        for file in &self.files {
            let metadata = file.metadata();
            let metadata = metadata.with_context(|| format!("cannot read {}", file.display()))?;
            ensure!(
                !metadata.is_dir(),
                "{} is a folder. Name the source files",
                file.display()
            );
        }
        let has = |language| {
            self.files
                .iter()
                .any(|file| Language::of(file) == Some(language))
        };
        match (has(Language::C), has(Language::Cxx), has(Language::Fortran)) {
            (false, false, true) => Ok(Language::Fortran),
            (_, true, false) => Ok(Language::Cxx),
            (true, false, false) => Ok(Language::C),
            (false, false, false) => bail!(
                "{} is not a C, C++ or Fortran source. Give a file that ends in .c, .cpp or .f90",
                self.files[0].display()
            ),
            (_, _, true) => bail!(
                "`run` cannot mix Fortran sources with C or C++. Compile those with \
                 `devicertl cc -c`, and give it the objects"
            ),
        }
    }

    fn compiler_arguments(&self, language: Language) -> Vec<OsString> {
        let mut args = vec![format!("-O{}", self.optimisation).into()];
        args.extend(self.defines.iter().map(|name| joined("-D", name)));
        args.extend(self.includes.iter().map(|folder| joined("-I", folder)));
        for file in &self.files {
            // A name that starts with `-` or `@` must not be read as a flag or a response file.
            let path: OsString = match file.as_os_str().as_encoded_bytes() {
                [b'-' | b'@', ..] => Path::new(".").join(file).into(),
                _ => file.into(),
            };
            if language == Language::Cxx && Language::of(file) == Some(Language::C) {
                args.extend(["-xc".into(), path, "-xnone".into()]);
            } else {
                args.push(path);
            }
        }
        args.extend(self.compiler_flags.iter().cloned());
        args.push("-lm".into());
        args
    }
}

fn destination(build: &Build) -> String {
    let names = build.arch_names();
    match build.virtual_gpu() {
        Some(_) if build.fell_back() => format!("the virtual GPU ({names}), as no GPU was found"),
        Some(_) => format!("the virtual GPU ({names})"),
        None => format!("the GPU ({names})"),
    }
}
