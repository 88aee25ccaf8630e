//! Takes over the compiler's link step for the virtual GPU.
//!
//! The compiler is pointed (`-B`) at a folder in which `clang-linker-wrapper` is a link to this
//! command. Flags alone therefore build for the virtual GPU, under any build system.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use devicertl_toolchain::VirtualGpu;

use super::job::Job;
use super::{virtual_gpu, words};
use crate::build::Build;
use crate::options::BuildOptions;
use crate::store;

/// The name under which the compiler starts this command.
pub const TOOL: &str = "clang-linker-wrapper";

/// The folder for `-B`. Its name says which virtual GPU to link for.
pub fn folder(gpu: VirtualGpu) -> Result<PathBuf> {
    let command = env::current_exe().context("cannot find the devicertl command's own path")?;
    let mut hasher = DefaultHasher::new();
    command.hash(&mut hasher);
    let root = store::folder(&format!("link-{:016x}", hasher.finish()), |root| {
        for gpu in VirtualGpu::ALL {
            fs::create_dir(root.join(gpu.name()))?;
            symlink(&command, root.join(gpu.name()).join(TOOL))?;
        }
        Ok(())
    })?;
    Ok(root.join(gpu.name()))
}

/// Does the link. `started_as` is the path of the link to this command.
pub fn execute(started_as: &Path, args: Vec<OsString>) -> Result<ExitCode> {
    let name = started_as.parent().and_then(Path::file_name);
    let gpu = VirtualGpu::ALL
        .into_iter()
        .find(|gpu| name.is_some_and(|name| name == gpu.name()))
        .with_context(|| format!("{} is not a link that devicertl made", started_as.display()))?;
    let build = Build::new(BuildOptions {
        arch: Some(gpu.name().into()),
        ..BuildOptions::default()
    })?;
    let mut link = Job {
        program: build.llvm.tool(TOOL)?,
        args: words::expand_response_files(args)?,
    };
    virtual_gpu::adapt_link(gpu, &build, &mut link)?;
    link.run()?;
    Ok(ExitCode::SUCCESS)
}
