//! `devicertl install`: the libraries as plain files, with packages for CMake and pkg-config.

use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use devicertl_abi::Release;

use super::flags;
use crate::build::Build;
use crate::compiler::link;
use crate::libraries::Libraries;
use crate::options::BuildOptions;
use crate::store::write_file;

fn examples() -> String {
    let release = Release::DEFAULT;
    format!(
        "\
Examples:
  devicertl install ~/devicertl --arch sm_90
  clang-{release} --config ~/devicertl/devicertl.cfg app.c
  PKG_CONFIG_PATH=~/devicertl/pkgconfig pkg-config --cflags --libs devicertl
  CC=clang-{release} cmake -B build -DCMAKE_PREFIX_PATH=~/devicertl -DDEVICERTL_ARCH=sm_90"
    )
}

const PORTABLE_FLAGS: &str = include_str!("../../packaging/devicertl.cfg");

const TEMPLATES: [(&str, &str); 3] = [
    (
        "pkgconfig/devicertl.pc",
        include_str!("../../packaging/devicertl.pc"),
    ),
    (
        "cmake/devicertl-config.cmake",
        include_str!("../../packaging/devicertl-config.cmake"),
    ),
    (
        "cmake/devicertl-config-version.cmake",
        include_str!("../../packaging/devicertl-config-version.cmake"),
    ),
];

#[derive(Args)]
#[command(after_help = examples())]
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
        link::install(&root)?;
        let (config, arch_flag) = match &mut build {
            Some(build) => {
                build.libraries = libraries;
                (flags::line(build)?, "")
            }
            None => (PORTABLE_FLAGS.into(), "--offload-arch=${arch}"),
        };
        write_file(&root.join("devicertl.cfg"), &config)?;
        for (name, template) in TEMPLATES {
            let text = template
                .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
                .replace("@LLVM@", &Release::DEFAULT.to_string())
                .replace("@RELEASES@", &Release::choices().to_string())
                .replace(
                    "@RELEASE_PATTERN@",
                    &Release::ALL.map(|it| it.to_string()).join("|"),
                )
                .replace("@ARCH@", arch_flag);
            write_file(&root.join(name), text.as_bytes())?;
        }
        eprintln!("devicertl: installed in {}", root.display());
        Ok(ExitCode::SUCCESS)
    }
}
