//! Linking programs for the virtual GPU.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use devicertl_llvm::{Context, Module};
use devicertl_retarget::{Error, Model, include_runtime, is_checked, retarget};
use devicertl_toolchain::{Arch, Llvm, VirtualGpu};

use super::{device_code, undefined};
use crate::build::joined;
use crate::compiler::job::Job;
use crate::libraries::Libraries;

/// What `--check` adds to a link: the runtime must not be inlined into the code that is checked.
pub const UNOPTIMISED: &str = "--device-compiler=-O0";

/// Edits the `clang-linker-wrapper` job so that the program runs on the virtual GPU.
pub fn adapt_link(gpu: VirtualGpu, llvm: &Llvm, link: &mut Job, scratch: &Path) -> Result<()> {
    ensure!(
        !link.has("-r") && !link.has("--relocatable"),
        "a relocatable link (-r) cannot be made for the virtual GPU. Put the objects in a static library"
    );
    let driver = Libraries::locate()?.path("virtual/libcuda.so")?;
    let mut module = link_device_code(gpu, llvm, link, scratch)?;
    if !link.has(UNOPTIMISED) && module.as_ref().is_some_and(is_checked) {
        // Objects were compiled with `--check`, and the link line lacks it.
        link.args.push(UNOPTIMISED.into());
        module = link_device_code(gpu, llvm, link, scratch)?;
    }
    // Checked host code calls the driver even if the program has no kernel.
    if module.is_some() || link.has(UNOPTIMISED) {
        add_driver(link, driver)?;
    }
    let Some(module) = module else {
        return Ok(());
    };
    let model = match gpu {
        VirtualGpu::Nvidia32 => Model::Nvidia32,
        VirtualGpu::Amd64 => Model::Amd64,
        VirtualGpu::Amd32 => Model::Amd32,
    };
    if std::env::var_os("DEVICERTL_CHECK_RUNTIME").is_some() {
        include_runtime(&module);
    }
    let image = scratch.join("virtual.img");
    match retarget(module, model) {
        Err(Error::Undefined(uses)) => return Err(undefined::explain(llvm, &uses)),
        code => fs::write(&image, code?)?,
    }
    link.args.extend([
        joined("--override-image=openmp=", image),
        "--wrap=__tgt_register_lib".into(),
    ]);
    Ok(())
}

fn add_driver(link: &mut Job, driver: PathBuf) -> Result<()> {
    // As a dependency, the stand-in is found before any real driver. If it is gone, the program
    // fails to start, and does not quietly run on the host.
    let folder = std::path::absolute(driver.with_file_name(""))?;
    link.args.extend([
        // The launch library finds it at run time, so nothing may refer to it.
        "--push-state".into(),
        "--no-as-needed".into(),
        driver.into(),
        "--pop-state".into(),
        // This kind of rpath comes before LD_LIBRARY_PATH, which may well hold a real driver.
        "--disable-new-dtags".into(),
        "-rpath=$ORIGIN".into(),
        joined("-rpath=", folder),
    ]);
    Ok(())
}

/// Runs the device half of the link, up to optimised bitcode. `None` if there is no device code.
fn link_device_code(
    gpu: VirtualGpu,
    llvm: &Llvm,
    link: &Job,
    scratch: &Path,
) -> Result<Option<Module>> {
    let mut job = device_code::job(link, Arch::Virtual(gpu).vendor(), scratch);
    job.args.push(match gpu {
        // Without CUDA's tools to ask, clang would pick a PTX too old for the code.
        VirtualGpu::Nvidia32 => "--device-compiler=--cuda-feature=+ptx88".into(),
        _ => "--device-linker=-mllvm=-amdgpu-enable-lower-module-lds=false".into(),
    });
    // It must come last to win over the level of the rest of the link.
    job.args
        .extend(link.has(UNOPTIMISED).then(|| UNOPTIMISED.into()));
    job.run()?;
    let Some(bitcode) = device_code::take(scratch)? else {
        return Ok(None);
    };
    devicertl_llvm::load(&llvm.library())?;
    Context::create().parse(&bitcode).map(Some).context(
        "device code for the virtual GPU must be bitcode. Compile every file with devicertl, \
         and without -fno-offload-lto",
    )
}
