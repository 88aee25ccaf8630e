//! Drives clang and flang, with the runtime added.

mod arguments;
pub mod clang;
mod command_line;
mod flang;
pub mod job;
mod language;
pub mod link;
mod vendor_libraries;
pub mod words;

use anyhow::Result;

use crate::build::Build;
use crate::progress;
pub use command_line::{CommandLine, Goal};
pub use job::Failed;
pub use language::Language;
pub use link::NO_AMD_MATHS;

/// Runs the compiler. If it fails, the error is a [`Failed`].
pub fn compile(build: &Build, line: &CommandLine) -> Result<()> {
    progress::during("building", || match line.language {
        Language::Fortran => flang::compile(line.driver()?, build, line),
        Language::C | Language::Cxx => clang::compile(build, line),
    })
}
