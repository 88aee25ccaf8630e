//! `devicertl setup`: the repository's setup script, for those who have only the command.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

const SCRIPT: &str = include_str!("../../scripts/setup");

pub const DETAILS: &str = "\
clang, flang and LLVM's host runtime come from apt. NVIDIA's assembler, AMD's maths libraries and a
current libomp come from conda-forge, and go into DEVICERTL_TOOLS (default /opt/devicertl). It
installs no driver. A second run changes nothing.

Example:
  devicertl setup && devicertl doctor";

pub fn execute() -> Result<ExitCode> {
    let failure = Command::new("bash")
        .args(["-c", SCRIPT, "setup", "--use"])
        .exec();
    Err(failure).context("cannot start bash")
}
