//! A folder of built programs that runs on a GPU machine without a toolchain.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use devicertl_toolchain::start_bundle;

use crate::program::{Program, output_of};

/// Writes all but the programs. Those already in the folder stay.
pub fn create(folder: &Path) -> Result<()> {
    Ok(start_bundle(folder, include_str!("run-bundle"))?)
}

/// Adds an executable, and beside it a line for each region: its number and its reproducer.
pub fn add(folder: &Path, program: &Program, executable: &Path) -> Result<()> {
    let copy = folder.join("programs").join(program.name());
    // The Fortran runtime's debug information is most of a file's size.
    output_of(
        Command::new("strip")
            .args(["--strip-debug", "-o"])
            .args([&copy, executable]),
    )?;
    let line = |region: u32| format!("{region} {}\n", program.reproducer(&region.to_string()));
    let lines: String = program.regions.clone().map(line).collect();
    Ok(fs::write(copy.with_added_extension("regions"), lines)?)
}
