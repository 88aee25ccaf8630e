//! `devicertl cc`, `c++` and `fc`: the compiler, with the runtime added.

pub mod arguments;
mod command_line;
mod fortran;
mod fortran_debug_info;
mod fortran_maths;
mod job;
mod maths;
mod objects;
mod stack;
pub mod virtual_link;
pub mod words;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use devicertl_toolchain::{Llvm, Vendor};

use crate::build::Build;
use crate::progress;
pub use command_line::CommandLine;
use command_line::Goal;
pub use job::{Failed, Job};
pub use maths::NO_AMD_MATHS;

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
    if line.links() {
        build.announce_fallback();
    }
    compile(language, &build, &line)?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the compiler. If it fails, the error is a [`Failed`].
pub fn compile(language: Language, build: &Build, line: &CommandLine) -> Result<()> {
    let driver = Command::new(language.compiler(&build.llvm)?);
    if line.links() {
        objects::check(&line.inputs, build)?;
    }
    let outcome = progress::during("building", || match language {
        Language::Fortran => fortran::compile(driver, build, line),
        Language::C | Language::Cxx => compile_with_clang(driver, build, line),
    });
    let link_failed = line.links() && outcome.as_ref().is_err_and(|error| error.is::<Failed>());
    if link_failed && build.has_real(Vendor::Amd) && maths::rocm(build).is_none() {
        eprintln!(
            "devicertl: note: if an __ocml function is undefined: {NO_AMD_MATHS}, and recompile"
        );
    }
    outcome
}

fn compile_with_clang(mut clang: Command, build: &Build, line: &CommandLine) -> Result<()> {
    // The user's flags come later, so that they win.
    clang.args(arguments::for_clang(build, line.links())?);
    let end_of_flags = line.args.iter().position(|arg| arg == "--");
    let (flags, files) = line.args.split_at(end_of_flags.unwrap_or(line.args.len()));
    clang.args(flags);
    if flags
        .iter()
        .any(|flag| flag.as_encoded_bytes().starts_with(b"-fcf-protection"))
    {
        // Distributions' standard flags have it, and clang refuses it for a GPU.
        clang.args(["-Xarch_device", "-fcf-protection=none"]);
    }
    if build.has_real(Vendor::Nvidia) && line.wants_device_lines_only() {
        // Device code is generated at the link, where `ptxas` refuses to optimise any with debug
        // sections: `-g` objects would fail under a link line that has no `-g`.
        clang.args([
            "--start-no-unused-arguments",
            "-Xarch_nvptx64",
            "-gline-directives-only",
            "-Wl,--device-compiler=nvptx64-nvidia-cuda=-gline-directives-only",
            "--end-no-unused-arguments",
        ]);
    }
    let mut again = Command::new(clang.get_program());
    again.args(clang.get_args());
    job::run(clang.args(files))?;
    stack::provide(build, line, |object| {
        again.arg("-Xlinker").arg(object).args(files);
        again
    })
}
