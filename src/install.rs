//! `devicertl install`: the libraries as plain files, with packages for CMake and pkg-config.

use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use crate::build::Build;
use crate::flags;
use crate::libraries::Libraries;
use crate::options::BuildOptions;
use crate::store::write_file;

const EXAMPLES: &str = "\
Examples:
  devicertl install ~/devicertl --arch sm_90
  clang-22 --config ~/devicertl/devicertl.cfg app.c
  PKG_CONFIG_PATH=~/devicertl/pkgconfig pkg-config --cflags --libs devicertl
  CC=clang-22 cmake -B build -DCMAKE_PREFIX_PATH=~/devicertl -DDEVICERTL_ARCH=sm_90";

const CMAKE_PACKAGE: &str = include_str!("../packaging/devicertl-config.cmake");

/// Flags that hold wherever the folder is moved to. clang must find the vendors' tools itself.
const PORTABLE_FLAGS: &str = "\
-fopenmp -foffload-lto
-Xarch_nvptx64 --for-linker=<CFGDIR>/libompdevice.a
-Xarch_amdgcn --for-linker=<CFGDIR>/amdgcn-amd-amdhsa/libompdevice.a
-Xoffload-linker-nvptx64-nvidia-cuda -L<CFGDIR>
-Xoffload-linker-amdgcn-amd-amdhsa -L<CFGDIR>/amdgcn-amd-amdhsa
";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Install {
    /// The folder to write, which is created if need be
    dir: PathBuf,

    /// Make devicertl.cfg and pkg-config build for these GPUs, with the tools found on this machine
    #[arg(long, value_name = "LIST")]
    arch: Option<String>,
}

impl Install {
    pub fn execute(self) -> Result<ExitCode> {
        let root = path::absolute(&self.dir).context("the folder's name is empty")?;
        let mut build = self
            .arch
            .map(|arch| {
                Build::new(BuildOptions {
                    arch: Some(arch),
                    ..BuildOptions::default()
                })
            })
            .transpose()?;
        // A missing tool is reported before anything is written.
        build.as_ref().map(flags::line).transpose()?;

        let libraries = Libraries::write(&root)?;
        let (config, arch_flag) = match &mut build {
            Some(build) => {
                build.libraries = libraries;
                (flags::line(build)?, "")
            }
            None => (PORTABLE_FLAGS.into(), " --offload-arch=${arch}"),
        };
        write_file(&root.join("devicertl.cfg"), &config)?;
        write_file(
            &root.join("pkgconfig/devicertl.pc"),
            pkg_config(arch_flag).as_bytes(),
        )?;
        write_file(
            &root.join("cmake/devicertl-config.cmake"),
            CMAKE_PACKAGE.as_bytes(),
        )?;
        eprintln!("devicertl: installed in {}", root.display());
        Ok(ExitCode::SUCCESS)
    }
}

/// pkg-config reorders and merges flags, so they stay in clang's configuration file.
fn pkg_config(arch_flag: &str) -> String {
    format!(
        "libdir=${{pcfiledir}}/..\n\
         arch=native\n\n\
         Name: devicertl\n\
         Description: OpenMP device runtime for NVIDIA and AMD GPUs (for clang 22)\n\
         Version: {}\n\
         Cflags: --config=${{libdir}}/devicertl.cfg{arch_flag}\n\
         Libs: --config=${{libdir}}/devicertl.cfg{arch_flag}\n",
        env!("CARGO_PKG_VERSION")
    )
}
