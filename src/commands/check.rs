//! `devicertl check`: run a program on the virtual GPU, and report its mistakes.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::run::Run;

pub const DETAILS: &str = "\
The exit status is 1 if anything was found. For a whole project, build with --check and run its
programs as usual; DEVICERTL_FORMAT=json then chooses the format.

Examples:
  devicertl check app.c -- input.dat
  devicertl check --arch virtual64 --format json main.f90 solver.f90
  make CC='devicertl cc --check' test";

/// How reports are written to standard error.
#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With the source lines
    Text,
    /// One object on each line
    Json,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    run: Run,

    /// How to write reports
    #[arg(long, value_enum, default_value = "text", env = "DEVICERTL_FORMAT")]
    format: Format,
}

impl Check {
    pub fn execute(self) -> Result<ExitCode> {
        let format = match self.format {
            Format::Text => "text",
            Format::Json => "json",
        };
        self.run
            .checked()
            .execute_with(&[("DEVICERTL_FORMAT", format)])
    }
}
