//! `devicertl rust`: a Rust crate as a library for C, C++ or Fortran target regions.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::build::Build;
use crate::options::BuildOptions;
use crate::{progress, store};

const EXAMPLES: &str = "\
The crate is `#![no_std]`, uses devicertl-kernel, and marks what C calls with
`#[unsafe(no_mangle)] pub extern \"C\"`. This needs cargo and rust-src.

Example:
  devicertl rust --arch sm_90 physics -o libphysics.a
  devicertl cc --arch sm_90 app.c libphysics.a";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct RustLibrary {
    /// The folder that holds the crate's Cargo.toml
    #[arg(value_name = "CRATE")]
    folder: PathBuf,

    /// The static library to write
    #[arg(short, value_name = "FILE")]
    output: PathBuf,

    /// GPUs to build for, as for `devicertl cc`
    #[arg(long, value_name = "LIST", env = "DEVICERTL_ARCH")]
    arch: Option<String>,

    /// Where cargo keeps its work [default: CRATE/target]
    #[arg(long, value_name = "DIR", env = "CARGO_TARGET_DIR")]
    target_dir: Option<PathBuf>,
}

impl RustLibrary {
    pub fn execute(self) -> Result<ExitCode> {
        let build = Build::new(BuildOptions {
            arch: self.arch,
            ..BuildOptions::default()
        })?;
        build.announce_fallback();
        let target_dir = std::path::absolute(
            self.target_dir
                .unwrap_or_else(|| self.folder.join("target")),
        )?;
        let library = progress::during("compiling Rust", || {
            devicertl_build::c_library(&self.folder, &build.archs, &target_dir)
        })?;
        store::write_file(&std::path::absolute(self.output)?, &library)?;
        Ok(ExitCode::SUCCESS)
    }
}
