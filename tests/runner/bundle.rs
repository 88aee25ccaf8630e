//! A folder of built programs, with this runner and a host runtime that needs no LLVM.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use devicertl_toolchain::start_bundle;

use crate::case::Case;
use crate::tools::output_of;

const RUN_SCRIPT: &str = r#"#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$here/runner" --from-bundle "$here" "$@"
"#;

/// Writes all but the programs, and gives the folder for them. Those already there stay, so a filter
/// can update a bundle.
pub fn create(folder: &Path) -> Result<PathBuf> {
    start_bundle(folder, RUN_SCRIPT)?;
    fs::copy(std::env::current_exe()?, folder.join("runner"))?;
    strip(&folder.join("runner"))?;
    Ok(std::path::absolute(folder.join("programs"))?)
}

/// Describes a program that was built into the bundle's `programs` folder.
pub fn add(case: Case) -> Result<()> {
    ensure!(case.on_hardware, "a bundle is for a real GPU: give --arch");
    strip(&case.executable)?;
    let description = case.executable.with_added_extension("json");
    Ok(fs::write(description, serde_json::to_vec(&case)?)?)
}

/// Drops the host's debug information, which is most of a file's size.
fn strip(file: &Path) -> Result<()> {
    output_of(Command::new("strip").arg("--strip-debug").arg(file)).map(drop)
}

pub fn cases(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(folder.join("programs"))? {
        let path = entry?.path();
        if path.extension() == Some("json".as_ref()) {
            cases.push(Case {
                executable: path.with_extension(""),
                ..serde_json::from_slice(&fs::read(&path)?)?
            });
        }
    }
    ensure!(!cases.is_empty(), "the bundle has no programs");
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}
