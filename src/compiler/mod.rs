//! Drives clang and flang, with the runtime added.

mod arguments;
pub mod clang;
mod command_line;
mod flang;
pub mod job;
mod language;
mod objects;
mod stack;
mod vendor_libraries;
mod virtual_gpu;
pub mod virtual_link;
pub mod words;

use std::process::Command;

use anyhow::Result;
use devicertl_toolchain::Vendor;

use crate::build::Build;
use crate::progress;
pub use command_line::{CommandLine, Goal};
pub use job::Failed;
pub use language::Language;
pub use vendor_libraries::NO_AMD_MATHS;

/// Runs the compiler. If it fails, the error is a [`Failed`].
pub fn compile(language: Language, build: &Build, line: &CommandLine) -> Result<()> {
    let driver = Command::new(language.compiler(&build.llvm)?);
    if line.links() {
        objects::check(&line.inputs, build)?;
    }
    let outcome = progress::during("building", || match language {
        Language::Fortran => flang::compile(driver, build, line),
        Language::C | Language::Cxx => clang::compile(driver, build, line),
    });
    let link_failed = line.links() && outcome.as_ref().is_err_and(|error| error.is::<Failed>());
    if link_failed && build.has_real(Vendor::Amd) && vendor_libraries::rocm(build).is_none() {
        eprintln!(
            "devicertl: note: if an __ocml function is undefined: {NO_AMD_MATHS}, and recompile"
        );
    }
    outcome
}
