//! Completes a link whose flags were written before this machine, or this link, was known.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_toolchain::{Llvm, newer_libomp};

use crate::build::joined;
use crate::compiler::job::{Job, LINKER_WRAPPER, Listing};

/// Adds what `link` lacks. `libraries` may hold a devicertl.cfg.
pub fn complete(llvm: &Llvm, link: &mut Job, libraries: &Path) -> Result<()> {
    let config = libraries.join("devicertl.cfg");
    let has_our_flags = link
        .joined_values("--device-linker=")
        .any(|flag| flag.as_encoded_bytes().ends_with(b"/libompdevice.a"));
    let mut added = Vec::new();
    if !has_our_flags && config.exists() {
        added.extend(flags_of(llvm, &config)?);
    }
    let libomp = libomp_flags(llvm);
    if !link.has("-r") && !libomp.iter().all(|flag| link.has(flag)) {
        added.extend(libomp);
    }
    link.args.splice(..0, added);
    Ok(())
}

/// The linker's flags for the libomp that `devicertl setup` installed, if the compiler's is older.
pub fn libomp_flags(llvm: &Llvm) -> Vec<OsString> {
    let Some(folder) = newer_libomp(llvm) else {
        return Vec::new();
    };
    // libomptarget asks for libomp by two names, libomp.so.5 and libomp.so, and an rpath serves only
    // the program's own dependencies. `-lomp` makes the first name one of them, even under
    // `--as-needed`; the newer library has the second as its soname, and adds the newer routines.
    let own = ["--push-state", "--no-as-needed", "-lomp", "--pop-state"].map(Into::into);
    let newer = [
        folder.join("libomp.so.5").into(),
        joined("-rpath=", &folder),
    ];
    own.into_iter().chain(newer).collect()
}

/// What a configuration file adds to a link. The Debian package's plain clang cannot read that file
/// itself, because it would apply to every program on the machine.
fn flags_of(llvm: &Llvm, config: &Path) -> Result<Vec<OsString>> {
    let link_with = |config: Option<OsString>| {
        let mut clang = Command::new(llvm.tool("clang")?);
        clang.args(["--no-default-config", "-fopenmp", "-foffload-lto", "-lm"]);
        // Any GPU of each vendor will do.
        clang.arg("--offload-arch=sm_90,gfx90a");
        let mut jobs = Listing::of(clang.args(config))?.jobs.into_iter();
        jobs.find(|job| job.is(LINKER_WRAPPER))
            .context("clang plans no link for devicertl.cfg")
    };
    let mut usual = link_with(None)?.args.into_iter().peekable();
    let mut flags = link_with(Some(joined("--config=", config)))?.args;
    flags.retain(|flag| usual.next_if_eq(flag).is_none());
    Ok(flags)
}
