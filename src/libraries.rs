//! The runtime's libraries and plugins: embedded in the command, and unpacked for the compiler.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use devicertl_toolchain::{Vendor, path_from_env};

use crate::store;

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A folder that is laid out as `devicertl install` writes it.
#[derive(Debug)]
pub struct Libraries {
    root: PathBuf,
}

impl Libraries {
    /// The folder in `DEVICERTL_LIBRARIES`, or else the embedded files, unpacked on first use.
    pub fn locate() -> Result<Self> {
        let root = match path_from_env("DEVICERTL_LIBRARIES") {
            Some(root) => root,
            None => {
                let root = store::folder(FILES_ID, |root| Self::write(root).map(drop))?;
                // Someone may have deleted files and left the folder.
                if !FILES.iter().all(|(name, _)| root.join(name).exists()) {
                    Self::write(&root)?;
                }
                root
            }
        };
        Ok(Self { root })
    }

    /// Writes the embedded files under `root`.
    pub fn write(root: &Path) -> Result<Self> {
        for (name, contents) in FILES {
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

    /// The optimisation pass. A folder that holds only another runtime's libraries has none.
    pub fn pass(&self) -> Option<PathBuf> {
        self.path("libdevicertl_pass.so").ok()
    }
}
