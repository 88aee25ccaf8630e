//! The arguments that devicertl adds to clang's, and that `devicertl flags` prints.

use std::ffi::OsString;

use anyhow::Result;
use devicertl_toolchain::Vendor;

use crate::build::{Build, joined};
use crate::compiler::arguments::{PTX_9, for_any_compiler};
use crate::compiler::vendor_libraries;
use crate::libraries::DEVICE_FLAGS;

/// The arguments for compiling, and for linking too if `links`.
pub fn arguments(build: &Build, links: bool) -> Result<Vec<OsString>> {
    // Without LTO each file gets a private copy of the runtime.
    let mut args = vec!["--start-no-unused-arguments".into(), "-foffload-lto".into()];
    args.extend(for_any_compiler(build, links)?);
    if build.vendors().any(|vendor| vendor == Vendor::Nvidia) {
        args.push(joined(
            "--cuda-path=",
            vendor_libraries::cuda_folder(build)?,
        ));
        // clang reads this library only if a user of `devicertl flags` switches LTO off.
        args.push(joined(
            "--libomptarget-nvptx-bc-path=",
            build.archive_folder(Vendor::Nvidia)?,
        ));
    }
    if build.needs_ptx_9() {
        args.push(PTX_9.into());
    }
    for vendor in build.vendors().filter(|_| links) {
        // clang searches its own folders before any -L, and they may hold another runtime. This is
        // the one spelling that puts an archive ahead of clang's `-lompdevice`.
        let (processor, _) = vendor.triple().split_once('-').unwrap_or_default();
        args.push(format!("-Xarch_{processor}").into());
        args.push(joined("--for-linker=", build.archive(vendor)?));
    }
    if let Ok(flags) = build.libraries.path(DEVICE_FLAGS) {
        for vendor in build.vendors() {
            // This spelling wins over a flag that comes later.
            args.push(format!("-Xopenmp-target={}", vendor.triple()).into());
            args.push(joined("-Xclang=@", &flags));
        }
    }
    // Any request for remarks makes clang keep source lines in the IR, without emitting debug
    // information. Errors from the pass and from the link then have their lines.
    args.extend(["-Xarch_device", "-Rpass-analysis=devicertl"].map(Into::into));
    if build.virtual_gpu().is_some() {
        // The virtual GPU's reports name source lines.
        args.extend(
            [
                "-Xarch_device",
                "-gline-tables-only",
                "--cuda-noopt-device-debug",
            ]
            .map(Into::into),
        );
    }
    match build.pass()? {
        // The pass also runs on host code, where it chooses launch shapes.
        Some(pass) => args.push(joined("-fpass-plugin=", pass)),
        // Another runtime's folder has no pass. LTO would drop a tail call's stores to a globalized variable.
        None => args.extend(["-Xarch_device", "-fno-optimize-sibling-calls"].map(Into::into)),
    }
    args.extend(build.check_plugin()?);
    args.push("--end-no-unused-arguments".into());
    Ok(args)
}
