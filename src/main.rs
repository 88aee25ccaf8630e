//! The `devicertl` command.

mod build;
mod commands;
mod compiler;
mod libraries;
mod options;
mod progress;
mod store;

use std::path::PathBuf;
use std::process::ExitCode;

use compiler::job::LINKER_WRAPPER;
use compiler::link::whole_program::{self, NVLINK_WRAPPER};

fn execute() -> anyhow::Result<ExitCode> {
    let mut args = std::env::args_os();
    let started_as = PathBuf::from(args.next().unwrap_or_default());
    if started_as.to_string_lossy().ends_with(LINKER_WRAPPER) {
        return compiler::link::execute(&started_as, args.collect());
    }
    if started_as.ends_with(NVLINK_WRAPPER) {
        return whole_program::execute(args.collect());
    }
    commands::execute()
}

fn main() -> ExitCode {
    execute().unwrap_or_else(|error| match error.downcast_ref::<compiler::Failed>() {
        // The tool has already said why.
        Some(failed) => failed.exit_code(),
        None => {
            eprintln!("devicertl: error: {error:#}");
            ExitCode::FAILURE
        }
    })
}
