//! `devicertl cc`, `c++` and `fc`: the compiler, with the runtime added.

pub mod arguments;
mod command_line;
mod fortran;
mod fortran_maths;
mod job;
mod maths;
mod words;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use devicertl_toolchain::Llvm;

use crate::build::Build;
use crate::virtual_gpu;
pub use command_line::CommandLine;
use command_line::Goal;
pub use job::{Failed, Job};

/// A source language, which picks the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    /// The language of a source file, by its extension.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Some(Self::C),
            "c" | "cc" | "cp" | "cpp" | "cxx" | "c++" => Some(Self::Cxx),
            "f" | "for" | "fpp" | "f90" | "f95" | "f03" | "f08" => Some(Self::Fortran),
            _ => None,
        }
    }

    fn compiler(self, llvm: &Llvm) -> Result<PathBuf> {
        Ok(llvm.tool(match self {
            Self::C => "clang",
            Self::Cxx => "clang++",
            Self::Fortran => "flang",
        })?)
    }
}

/// Runs the subcommand for `language`.
pub fn execute(language: Language, args: Vec<OsString>) -> Result<ExitCode> {
    let line = CommandLine::parse(args)?;
    let options = line.options(language);
    if line.goal == Goal::Query {
        job::run(Command::new(language.compiler(&Llvm::find()?)?).args(&line.args))?;
        return Ok(ExitCode::SUCCESS);
    }
    let build = line.build(options)?;
    if build.fell_back() && line.goal == Goal::Link {
        eprintln!(
            "devicertl: no GPU was found, so this is built for the virtual GPU \
             (choose with --arch or DEVICERTL_ARCH)"
        );
    }
    compile(language, &build, &line)?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the compiler. If it fails, the error is a [`Failed`].
pub fn compile(language: Language, build: &Build, line: &CommandLine) -> Result<()> {
    let links = line.goal == Goal::Link;
    let mut driver = Command::new(language.compiler(&build.llvm)?);
    match language {
        Language::Fortran => fortran::prepare(&mut driver, build, links)?,
        _ => _ = driver.args(arguments::for_clang(build, links)?),
    }
    // The user's arguments come last, so that they win.
    driver.args(&line.args);

    let virtual_link = build.virtual_gpu().filter(|_| links);
    if line.dry_run || (language != Language::Fortran && virtual_link.is_none()) {
        return job::run(&mut driver);
    }
    let mut jobs = Job::plan(driver, build.scratch()?)?;
    if language == Language::Fortran {
        fortran::adapt(&mut jobs, build)?;
    }
    for mut job in jobs {
        if let Some(gpu) = virtual_link.filter(|_| job.is("clang-linker-wrapper")) {
            virtual_gpu::adapt_link(gpu, build, &mut job)?;
        }
        if line.verbose {
            eprintln!("{job}");
        }
        job.run()?;
        if language == Language::Fortran {
            fortran::finish(&job, build)?;
        }
    }
    Ok(())
}
