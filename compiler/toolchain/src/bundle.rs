//! The common part of the tests' and the benchmark's folders for a GPU machine that has no LLVM.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::tools_prefix;

/// Writes the host runtime into `folder/lib`, and `script` as `folder/run`. Programs that are already
/// in `folder/programs` stay.
pub fn start_bundle(folder: &Path, script: &str) -> io::Result<()> {
    let lib = folder.join("lib");
    fs::create_dir_all(&lib)?;
    fs::create_dir_all(folder.join("programs"))?;

    // The distribution's libomptarget would bring a 150 MB libLLVM with it.
    let host = tools_prefix().join("upstream/host");
    let missing =
        |_| io::Error::other(format!("cannot read {}: run scripts/setup", host.display()));
    for entry in fs::read_dir(&host).map_err(missing)? {
        let entry = entry?;
        fs::copy(entry.path(), lib.join(entry.file_name()))?;
    }
    // libomptarget and the programs know libomp by different names, and must share one copy.
    if !lib.join("libomp.so.5").exists() {
        symlink("libomp.so", lib.join("libomp.so.5"))?;
    }
    fs::write(folder.join("run"), script)?;
    fs::set_permissions(folder.join("run"), Permissions::from_mode(0o755))
}
