//! The folders that make a compiler start this command for its link, and who started it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use devicertl_toolchain::{Llvm, VirtualGpu};

use crate::compiler::job::LINKER_WRAPPER;
use crate::store;

/// The name of the folder for real GPUs. Each virtual GPU's has that GPU's name.
const FOR_REAL_GPUS: &str = "link-step";

/// The folder for `-B`. An installed folder of `libraries` has its own for real GPUs.
pub fn folder(gpu: Option<VirtualGpu>, libraries: &Path) -> Result<PathBuf> {
    let installed = libraries.join(FOR_REAL_GPUS);
    if gpu.is_none() && installed.join(LINKER_WRAPPER).exists() {
        return Ok(installed);
    }
    let command = command()?;
    let mut hasher = DefaultHasher::new();
    command.hash(&mut hasher);
    let root = store::folder(&format!("links-{:016x}", hasher.finish()), |root| {
        let names = VirtualGpu::ALL.map(VirtualGpu::name);
        for name in names.into_iter().chain([FOR_REAL_GPUS]) {
            fs::create_dir(root.join(name))?;
            symlink(&command, root.join(name).join(LINKER_WRAPPER))?;
        }
        Ok(())
    })?;
    Ok(root.join(gpu.map_or(FOR_REAL_GPUS, VirtualGpu::name)))
}

/// Makes the folder for real GPUs under `root`. It gets a copy of this command, because clang
/// would pass over a broken symbolic link, and link without the launch library.
pub fn install(root: &Path) -> Result<()> {
    let (command, folder) = (command()?, root.join(FOR_REAL_GPUS));
    let copy = || {
        fs::create_dir_all(&folder)?;
        let draft = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        fs::copy(&command, &draft)?;
        draft
            .persist(folder.join(LINKER_WRAPPER))
            .map_err(|failure| failure.error)
    };
    copy().with_context(|| format!("cannot write to {}", folder.display()))
}

/// This command's own file.
pub fn command() -> Result<PathBuf> {
    env::current_exe().context("cannot find the devicertl command's own path")
}

/// The virtual GPU that the folder of `started_as` is for.
pub fn virtual_gpu(started_as: &Path) -> Option<VirtualGpu> {
    let name = started_as.parent()?.file_name()?;
    VirtualGpu::ALL.into_iter().find(|gpu| name == gpu.name())
}

/// The folder that `devicertl install` may have filled, if `started_as` is the link that it made.
pub fn libraries(started_as: &Path) -> Option<PathBuf> {
    let link = match started_as.ends_with(LINKER_WRAPPER) {
        true => started_as.into(),
        // The Debian package has a link to that link, under a longer name, beside the compilers.
        false => started_as.with_file_name(fs::read_link(started_as).ok()?),
    };
    link.ancestors().nth(2).map(Into::into)
}

/// The program that started the link.
pub struct Caller {
    pub llvm: Llvm,
    /// Whether it is flang's own driver. `devicertl fc` runs flang's jobs itself.
    pub is_flang: bool,
}

impl Caller {
    pub fn find() -> Result<Self> {
        let program = fs::read_link(format!("/proc/{}/exe", parent_id())).unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_flang = name.starts_with("flang");
        let llvm = match program.ancestors().nth(2) {
            // That compiler need not be on PATH.
            Some(root) if is_flang || name.starts_with("clang") => Llvm::at(root),
            _ => Llvm::find(),
        };
        Ok(Self {
            llvm: llvm?,
            is_flang,
        })
    }
}
