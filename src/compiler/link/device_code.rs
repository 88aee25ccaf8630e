//! Runs the device half of a link, as far as optimised bitcode.

use std::fs;
use std::path::Path;

use anyhow::Result;
use devicertl_toolchain::Vendor;

use crate::build::joined;
use crate::compiler::job::Job;

const FILE: &str = "device.bc";

/// The job that links `vendor`'s code into `scratch`, and writes nothing else.
pub fn job(link: &Job, vendor: Vendor, scratch: &Path) -> Job {
    let mut job = link.clone();
    // With it, the wrapper looks for the device link's output under a name of its own.
    job.args.retain(|arg| arg != "--save-temps");
    job.args.extend([
        "--device-linker=--lto-emit-llvm".into(),
        joined(
            &format!("--device-compiler={}=-o", vendor.triple()),
            scratch.join(FILE),
        ),
        "--emit-fatbin-only".into(),
        joined("-o", scratch.join("device.bundle")),
    ]);
    job
}

/// Takes what that job wrote. There is nothing if the link has no code for the vendor.
pub fn take(scratch: &Path) -> Result<Option<Vec<u8>>> {
    let file = scratch.join(FILE);
    if !file.exists() {
        return Ok(None);
    }
    let bitcode = fs::read(&file)?;
    fs::remove_file(file)?;
    Ok(Some(bitcode))
}
