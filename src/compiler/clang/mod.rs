//! Runs clang or clang++ on the user's command line.

mod arguments;
mod inputs;

use anyhow::Result;
use devicertl_toolchain::Vendor;

use super::command_line::CommandLine;
use super::job::{self, Job};
use crate::build::Build;
pub use arguments::arguments;

/// Runs clang on the user's command line.
pub fn compile(build: &Build, line: &CommandLine) -> Result<()> {
    // ThinLTO cannot bring the runtime into a kernel, and full LTO does all that it would.
    let mut last = vec!["-foffload-lto=full"];
    if build.has_real(Vendor::Nvidia) && line.wants_device_lines_only() {
        // Device code is generated at the link, where `ptxas` refuses to optimise any with debug
        // sections: `-g` objects would fail under a link line that has no `-g`.
        last.extend(["-Xarch_nvptx64", "-gline-directives-only"]);
        if line.links() {
            last.push("-Wl,--device-compiler=nvptx64-nvidia-cuda=-gline-directives-only");
        }
    }
    if build.options.check {
        // The optimiser removes some mistakes, and adds reads that would look like races.
        last.extend(["-Xarch_device", "-O0", "-Xarch_device", "-g"]);
    }
    let mut clang = line.driver()?;
    // The user's flags come later, so that they win.
    clang.args(arguments(build, line.links())?);
    let args = line.args_then(last);
    if line.dry_run || !inputs::need_help(&line.jobs) {
        return job::run(clang.args(args));
    }
    let preprocessed = inputs::Preprocessed::among(&line.jobs);
    clang.args(preprocessed.as_sources(args));
    for mut job in Job::plan(clang, build.scratch()?)? {
        preprocessed.restore(&mut job);
        inputs::replace_precompiled_header(&mut job)?;
        if line.verbose {
            eprintln!("{job}");
        }
        job.run()?;
    }
    Ok(())
}
