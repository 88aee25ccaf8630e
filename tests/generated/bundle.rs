//! A folder of built programs that runs on a GPU machine without a toolchain.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_toolchain::tools_prefix;

use crate::program::{Program, output_of};

/// Writes all but the programs. Those already in the folder stay.
pub fn create(folder: &Path) -> Result<()> {
    let lib = folder.join("lib");
    fs::create_dir_all(&lib)?;
    fs::create_dir_all(folder.join("programs"))?;

    // The distribution's libomptarget would bring a 150 MB libLLVM with it.
    let host = tools_prefix().join("upstream/host");
    let missing = || format!("cannot read {}: run scripts/setup", host.display());
    for entry in fs::read_dir(&host).with_context(missing)? {
        let entry = entry?;
        fs::copy(entry.path(), lib.join(entry.file_name()))?;
    }
    // libomptarget and the programs know libomp by different names, and must share one copy.
    if !lib.join("libomp.so.5").exists() {
        symlink("libomp.so", lib.join("libomp.so.5"))?;
    }

    fs::write(folder.join("run"), include_str!("run-bundle"))?;
    fs::set_permissions(folder.join("run"), Permissions::from_mode(0o755))?;
    Ok(())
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
