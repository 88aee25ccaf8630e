//! `devicertl flags`: what an unmodified clang needs to use the runtime.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use devicertl_toolchain::Error::NoGpu;

use crate::build::Build;
use crate::compiler::arguments;
use crate::options::BuildOptions;

const EXAMPLES: &str = "\
The same flags serve for compiling and for linking. They leave out the optimisation pass.

Examples:
  clang-22 -O2 $(devicertl flags --arch sm_90) app.c
  devicertl flags --arch sm_90,gfx90a > gpu.rsp && clang-22 @gpu.rsp app.c   (paths with spaces)";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// GPUs to build for, separated by commas: sm_90, gfx90a and so on, or native [default: native]
    #[arg(long, value_name = "LIST", env = "DEVICERTL_ARCH")]
    arch: Option<String>,

    /// Use the runtime that has assertions and call tracing
    #[arg(long)]
    debug: bool,
}

impl Flags {
    pub fn execute(self) -> Result<ExitCode> {
        let build = Build::new(BuildOptions {
            arch: self.arch,
            debug: self.debug,
            heap_size: None,
            no_pass: true,
        })?;
        if build.fell_back() {
            bail!(NoGpu);
        }
        if let Some(gpu) = build.virtual_gpu() {
            bail!(
                "flags alone cannot build for the virtual GPU. Use `devicertl cc --arch {}`",
                gpu.name()
            );
        }
        let flags = arguments::for_clang(&build, true)?;
        let words: Vec<_> = flags.iter().map(|flag| quote(flag.as_bytes())).collect();
        let mut line = words.join(&b' ');
        line.push(b'\n');
        std::io::stdout().write_all(&line)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Escapes a word in the way that shells, response files and pkg-config all read. Ordinary
/// flags stay bare, because `$(...)` removes no quotes.
pub fn quote(word: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::new();
    for &byte in word {
        if byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"-_=+,./:@%".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    quoted
}
