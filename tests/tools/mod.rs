//! Runs the command and the compiler for the tests of the runtime.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use devicertl_toolchain::Llvm;

pub const DEVICERTL: &str = env!("CARGO_BIN_EXE_devicertl");

/// What a command wrote. It must succeed.
pub fn output_of(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("{command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed\n{errors}");
    Ok(output)
}

/// An unmodified `clang` or `clang++`, with what `flags`, a call of `devicertl flags`, prints.
pub fn plain_clang(tool: &str, flags: &mut Command, lto: bool, scratch: &Path) -> Result<Command> {
    let response_file = scratch.join("flags");
    fs::write(&response_file, output_of(flags)?.stdout)?;
    let mut clang = Command::new(Llvm::find()?.tool(tool)?);
    clang.arg(format!("@{}", response_file.display()));
    clang.arg(match lto {
        true => "-foffload-lto",
        false => "-fno-offload-lto",
    });
    Ok(clang)
}
