//! `devicertl flags`: what an unmodified clang needs to use the runtime.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use devicertl_abi::Release;

use crate::build::Build;
use crate::compiler::{clang, words};
use crate::options::BuildOptions;

fn examples() -> String {
    let release = Release::DEFAULT;
    format!("\
The same flags serve for compiling and for linking.

Examples:
  clang-{release} -O2 $(devicertl flags --arch sm_90) app.c
  devicertl flags --arch gfx90a > gpu.rsp && clang-{release} @gpu.rsp app.c   (if paths have spaces)")
}

#[derive(Args)]
#[command(after_help = examples())]
pub struct Flags {
    #[command(flatten)]
    options: BuildOptions,
}

impl Flags {
    pub fn execute(self) -> Result<ExitCode> {
        ensure!(
            !self.options.check,
            "flags cannot keep a later -O2 from device code. Build with `devicertl cc --check`"
        );
        let build = Build::new(self.options)?;
        build.announce_fallback();
        std::io::stdout().write_all(&line(&build)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The flags on one line, for a shell, a response file or a configuration file.
pub fn line(build: &Build) -> Result<Vec<u8>> {
    Ok(words::line(clang::arguments(build, true)?))
}
