//! The list of GPUs to build for.

use devicertl_toolchain::{Arch, Cuda, Llvm, installed_gpus, rocm_bitcode};

use crate::Error;

/// Unlike an OpenMP program, a Rust program can hold virtual GPUs beside others.
pub fn parse(list: &str) -> Result<Vec<Arch>, Error> {
    let mut archs = Vec::new();
    for name in list.split(',') {
        let mut named = match name.trim() {
            "available" => available()?,
            _ => Arch::parse_list(name)?,
        };
        named.retain(|arch| !archs.contains(arch));
        archs.extend(named);
    }
    Ok(archs)
}

/// Two virtual GPUs, and those real ones whose tools are here: this machine's, or else the usual ones.
fn available() -> Result<Vec<Arch>, Error> {
    let (cuda, llvm) = (Cuda::find().ok(), Llvm::find().ok());
    let mut real = llvm.as_ref().map(installed_gpus).unwrap_or_default();
    if real.is_empty() {
        real = Arch::parse_list("sm_80,sm_90,gfx90a")?;
    }
    real.retain(|arch| match arch {
        Arch::Nvidia(_) => cuda
            .as_ref()
            .is_some_and(|it| it.check_knows(arch.cpu()).is_ok()),
        _ => llvm.as_ref().is_some_and(|it| it.tool("ld.lld").is_ok()) && rocm_bitcode().is_some(),
    });
    Ok([parse("virtual32,virtual64")?, real].concat())
}
