//! The per-user folder for files that the compiler needs on disk.
//!
//! It is in the user's data folder and not the cache folder, which cleaners may empty at any time:
//! programs built for the virtual GPU load the simulator from it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use devicertl_toolchain::path_from_env;

/// The folder called `name`, which `fill` writes on first use. Parallel builds may race to write
/// it: it appears whole or not at all.
pub fn folder(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let store = path_from_env("XDG_DATA_HOME")
        .or_else(|| Some(std::env::home_dir()?.join(".local/share")))
        .context("there is no home folder to unpack the runtime into. Set XDG_DATA_HOME")?
        .join("devicertl");
    let folder = store.join(name);
    if !folder.is_dir() {
        create(&store, &folder, fill).with_context(|| {
            format!(
                "cannot write to {} (set XDG_DATA_HOME to use another folder)",
                store.display()
            )
        })?;
    }
    Ok(folder)
}

fn create(store: &Path, folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    fs::create_dir_all(store)?;
    let draft = tempfile::tempdir_in(store)?;
    fill(draft.path())?;
    match fs::rename(draft.path(), folder) {
        Err(error) if !folder.is_dir() => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a file, and the folders above it. A reader sees the old contents or the new.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    let write = || -> Result<()> {
        let parent = path.parent().context("not a file name")?;
        fs::create_dir_all(parent)?;
        let mut draft = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o644))
            .tempfile_in(parent)?;
        draft.write_all(contents)?;
        draft.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
