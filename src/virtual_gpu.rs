//! Linking programs for the virtual GPU.

use anyhow::{Result, bail};
use devicertl_toolchain::VirtualGpu;

use crate::build::Build;
use crate::compiler::Job;

/// Edits the `clang-linker-wrapper` job so that the program runs on the virtual GPU.
pub fn adapt_link(gpu: VirtualGpu, _build: &Build, _link: &mut Job) -> Result<()> {
    bail!("this build of devicertl cannot link for {}", gpu.name())
}
