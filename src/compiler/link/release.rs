//! Gives a link the runtime for its compiler's release, so that one set of flags serves every release.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use devicertl_abi::Release;
use devicertl_bitcode::release_folder;
use devicertl_toolchain::Vendor;

use crate::build::joined;
use crate::compiler::job::Job;

/// How far below the libraries' folder a runtime may lie, as in `debug/amdgcn-amd-amdhsa/`.
pub const DEEPEST: usize = 3;

/// Flags name the default release's runtime. Another runtime's folder has no other, and stays.
pub fn choose_runtime(link: &mut Job, release: Release) {
    for vendor in [Vendor::Nvidia, Vendor::Amd] {
        let flag = format!("--device-linker={}=", vendor.triple());
        for arg in &mut link.args {
            let value = arg.as_bytes().strip_prefix(flag.as_bytes());
            let path = value.map(|value| Path::new(OsStr::from_bytes(value)));
            if let Some(archive) = path.and_then(|path| counterpart(path, release)) {
                *arg = joined(&flag, archive);
            }
        }
    }
}

fn counterpart(archive: &Path, release: Release) -> Option<PathBuf> {
    let roots = archive
        .ends_with("libompdevice.a")
        .then(|| archive.ancestors())?;
    let below = |root: &Path| {
        Some(
            root.join(release_folder(release))
                .join(archive.strip_prefix(root).ok()?),
        )
    };
    roots
        .skip(1)
        .take(DEEPEST)
        .filter_map(below)
        .find(|it| it.exists())
}
