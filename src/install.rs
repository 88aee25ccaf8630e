//! `devicertl install`: the libraries as plain files.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::libraries::Libraries;

const EXAMPLES: &str = "\
Examples:
  devicertl install ~/devicertl
  clang-22 $(DEVICERTL_LIBRARIES=~/devicertl devicertl flags --arch sm_90) app.c";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Install {
    /// The folder to write, which is created if need be
    dir: PathBuf,
}

impl Install {
    pub fn execute(self) -> Result<ExitCode> {
        Libraries::write(&self.dir)?;
        eprintln!("devicertl: installed in {}", self.dir.display());
        Ok(ExitCode::SUCCESS)
    }
}
