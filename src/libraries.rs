//! The runtime's libraries and plugins: embedded in the command, and unpacked for the compiler.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use devicertl_toolchain::{Release, Vendor, path_from_env};

use crate::store;

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

const PASS: &str = "libdevicertl_pass.so";
/// A copy of [`PASS`]. Under this name the plugin runs only its repairs.
pub const REPAIRS: &str = "libdevicertl_repairs.so";

/// Another copy, which only prepares a file for `devicertl check`.
const CHECK: &str = "libdevicertl_check.so";

/// Flags for clang's device jobs, which switch off the host's hardening and instrumentation.
/// Distributions' standard flags ask for those, and no GPU has their run-time support.
pub const DEVICE_FLAGS: &str = "device.rsp";

/// A folder that is laid out as `devicertl install` writes it.
#[derive(Debug)]
pub struct Libraries {
    root: PathBuf,
}

impl Libraries {
    /// The folder in `DEVICERTL_LIBRARIES`, or else the embedded files.
    pub fn locate() -> Result<Self> {
        path_from_env("DEVICERTL_LIBRARIES").map_or_else(Self::embedded, |root| Ok(Self { root }))
    }

    /// The embedded files, unpacked on first use.
    pub fn embedded() -> Result<Self> {
        let root = store::folder(FILES_ID, |root| Self::write(root).map(drop))?;
        // Someone may have deleted files and left the folder.
        match files().all(|(name, _)| root.join(name).exists()) {
            true => Ok(Self { root }),
            false => Self::write(&root),
        }
    }

    /// Writes the embedded files under `root`.
    pub fn write(root: &Path) -> Result<Self> {
        for (name, contents) in files() {
            store::write_file(&root.join(name), contents)?;
        }
        Ok(Self { root: root.into() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The file with this relative name, which must exist.
    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(name);
        ensure!(
            path.exists(),
            "{} is missing. Fill its folder with `devicertl install`, or unset DEVICERTL_LIBRARIES",
            path.display()
        );
        Ok(path)
    }

    /// The vendor's `libompdevice.a`.
    pub fn archive(&self, vendor: Vendor, debug: bool) -> Result<PathBuf> {
        let mut archive = PathBuf::from(if debug { "debug" } else { "" });
        if vendor == Vendor::Amd {
            archive.push(vendor.triple());
        }
        self.path(archive.join("libompdevice.a"))
    }

    /// The plugin that `--check` loads after the pass.
    pub fn check_plugin(&self) -> Result<PathBuf> {
        self.path(CHECK)
    }

    /// The pass, with its optimisations or with only its repairs. A folder that holds another
    /// runtime's libraries has neither.
    pub fn pass(&self, optimises: bool) -> Result<Option<PathBuf>> {
        let name = if optimises { PASS } else { REPAIRS };
        self.root
            .join(PASS)
            .exists()
            .then(|| self.path(name))
            .transpose()
    }
}

/// Refuses a compiler that cannot read the runtime, because that came from a Rust with a newer LLVM.
pub fn check_readable_by(compiler: Release) -> Result<()> {
    ensure!(
        BITCODE_RELEASE <= compiler,
        "this devicertl was built by a Rust that carries LLVM {BITCODE_RELEASE}, whose bitcode clang \
         {compiler} cannot read. Get that clang with `devicertl setup --llvm {BITCODE_RELEASE}`, and \
         name its folder in DEVICERTL_LLVM"
    );
    Ok(())
}

/// The files that make a folder of libraries: relative paths and contents.
fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let pass = FILES.iter().find(|(name, _)| *name == PASS);
    let copies = pass
        .into_iter()
        .flat_map(|&(_, contents)| [(REPAIRS, contents), (CHECK, contents)]);
    FILES.iter().copied().chain(copies)
}
