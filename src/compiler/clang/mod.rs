//! Runs clang or clang++ on the user's command line.

mod arguments;

use std::process::Command;

use anyhow::Result;
use devicertl_toolchain::Vendor;

use super::command_line::CommandLine;
use super::{job, stack};
use crate::build::Build;
pub use arguments::arguments;

/// Runs `clang` on the user's command line.
pub fn compile(mut clang: Command, build: &Build, line: &CommandLine) -> Result<()> {
    // The user's flags come later, so that they win.
    clang.args(arguments(build, line.links())?);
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
