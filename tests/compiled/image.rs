//! The device code in a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use devicertl_toolchain::Llvm;

use crate::tools::output_of;

/// An ELF file for one GPU.
pub struct Image(pub PathBuf);

impl Image {
    /// Writes the image for `arch` beside the program.
    pub fn extract(program: &Path, arch: &str) -> Result<Self> {
        let file = program.with_added_extension(arch);
        let mut extract = Command::new(Llvm::find()?.tool("llvm-offload-binary")?);
        extract.arg(program);
        output_of(extract.arg(format!("--image=arch={arch},file={}", file.display())))?;
        Ok(Self(file))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        Ok(fs::read(&self.0)?)
    }

    /// What one of LLVM's tools says of it.
    pub fn shown_by(&self, tool: &str, option: &str) -> Result<String> {
        let mut tool = Command::new(Llvm::find()?.tool(tool)?);
        Ok(String::from_utf8(
            output_of(tool.arg(option).arg(&self.0))?.stdout,
        )?)
    }
}
