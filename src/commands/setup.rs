//! `devicertl setup`: the repository's setup script, for those who have only the command.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;
use devicertl_abi::Release;

const SCRIPT: &str = include_str!("../../scripts/setup");

const DETAILS: &str = "\
clang, flang and LLVM's host runtime come from apt. NVIDIA's assembler, AMD's maths libraries and a
current libomp come from conda-forge, and go into DEVICERTL_TOOLS (default /opt/devicertl). It
installs no driver. A second run changes nothing.

Example:
  devicertl setup && devicertl doctor";

#[derive(Args)]
#[command(after_help = DETAILS)]
pub struct Setup {
    /// The release of LLVM to install
    #[arg(long, value_name = "RELEASE", default_value_t = Release::DEFAULT.major())]
    llvm: u32,
}

impl Setup {
    pub fn execute(self) -> Result<ExitCode> {
        let failure = Command::new("bash")
            .args(["-c", SCRIPT, "setup", "--use", "--llvm"])
            .arg(self.llvm.to_string())
            .exec();
        Err(failure).context("cannot start bash")
    }
}
