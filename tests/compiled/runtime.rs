//! A device runtime, ours or upstream's, and the kernels in `kernels/` built with it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_toolchain::tools_prefix;
use tempfile::TempDir;

use crate::tools::{DEVICERTL, output_of, plain_clang};

pub const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compiled/kernels");

/// A folder that is laid out as `devicertl install` writes it.
pub struct Runtime(TempDir);

/// A way to build for a GPU with plain clang.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Nvidia,
    NvidiaWithoutLto,
    Amd,
}

impl Target {
    pub fn arch(self) -> &'static str {
        match self {
            Self::Amd => "gfx90a",
            _ => "sm_90",
        }
    }
}

pub struct Built {
    pub program: PathBuf,
    pub diagnostics: String,
}

impl Runtime {
    pub fn ours() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        output_of(Command::new(DEVICERTL).arg("install").arg(folder.path()))?;
        Ok(Self(folder))
    }

    pub fn upstream() -> Result<Self> {
        let runtime = Self(tempfile::tempdir()?);
        fs::create_dir(runtime.path("amdgcn-amd-amdhsa"))?;
        for (from, to) in [
            ("nvptx/libomptarget-nvptx.bc", "libomptarget-nvptx.bc"),
            ("nvptx/libompdevice.a", "libompdevice.a"),
            ("amdgpu/libomptarget-amdgpu.bc", "libomptarget-amdgpu.bc"),
            ("amdgpu/libompdevice.a", "amdgcn-amd-amdhsa/libompdevice.a"),
        ] {
            let from = tools_prefix().join("upstream").join(from);
            fs::copy(&from, runtime.path(to))
                .with_context(|| format!("cannot read {}: run scripts/setup", from.display()))?;
        }
        Ok(runtime)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn build(&self, source: &str, target: Target, options: &[&str]) -> Result<Built> {
        let mut flags = Command::new(DEVICERTL);
        flags.args(["flags", "--no-pass", "--arch", target.arch()]);
        flags.env("DEVICERTL_LIBRARIES", self.0.path());
        let lto = target != Target::NvidiaWithoutLto;
        let program = self.path("program");
        let mut clang = plain_clang("clang", &mut flags, lto, self.0.path())?;
        clang.current_dir(KERNELS).args(options);
        let output = output_of(clang.args(["-O2", source, "-o"]).arg(&program))?;
        Ok(Built {
            program,
            diagnostics: String::from_utf8([output.stderr, output.stdout].concat())?,
        })
    }
}
