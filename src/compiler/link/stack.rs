//! A larger stack for NVIDIA kernels whose need `nvlink` cannot work out.
//!
//! A kernel that recurses gets the driver's default of 1 KiB a thread, and overruns it. libomptarget
//! can raise that, but the driver then reserves as much for every thread that the GPU can hold. So
//! only a program that turns out to need it is linked again, with a constructor that asks for more.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use devicertl_image::Image;
use devicertl_toolchain::{Llvm, Vendor};

use crate::compiler::job::{self, Failed, Job};

const BYTES: u32 = 16384;

/// It runs ahead of the constructor that registers the images, which starts the device.
const CONSTRUCTOR: &str = r#"
int setenv(const char *name, const char *value, int overwrite);
static void ask_for_stack(void) { setenv("LIBOMPTARGET_STACK_SIZE", "BYTES", 0); }
__attribute__((used, section(".init_array.0"))) static void (*first)(void) = ask_for_stack;
"#;

/// Called after `link` has run. If the program needs it, links again with one more object.
pub fn provide(llvm: &Llvm, link: &Job, scratch: &Path) -> Result<()> {
    if !link
        .values_of("-o")
        .last()
        .is_some_and(|file| has_unknown_stack(file.as_ref()))
    {
        return Ok(());
    }
    // The user has seen the diagnostics once.
    let again = link.command().arg(constructor(llvm, scratch)?).output();
    let again = again.context("cannot start the second link")?;
    if !again.status.success() {
        std::io::stderr().write_all(&again.stderr)?;
        bail!(Failed(again.status));
    }
    eprintln!(
        "devicertl: note: a kernel's stack size is unknown, so each GPU thread gets {BYTES} bytes \
         (LIBOMPTARGET_STACK_SIZE overrides that at run time)"
    );
    Ok(())
}

fn has_unknown_stack(program: &Path) -> bool {
    // The output may be a device, such as /dev/null.
    let file = program.is_file().then(|| fs::read(program).ok()).flatten();
    let file = file.unwrap_or_default();
    let images = devicertl_image::in_program(&file).unwrap_or_default();
    let is_nvidia =
        |image: &&Image| image.properties.get("triple") == Some(&Vendor::Nvidia.triple());
    images
        .iter()
        .filter(is_nvidia)
        .filter_map(|image| image.contents().ok()?)
        .flat_map(|contents| contents.kernels)
        .any(|kernel| kernel.resources.stack_bytes.is_none())
}

fn constructor(llvm: &Llvm, scratch: &Path) -> Result<PathBuf> {
    let source = scratch.join("devicertl-stack.c");
    let object = source.with_extension("o");
    fs::write(&source, CONSTRUCTOR.replace("BYTES", &BYTES.to_string()))?;
    let mut clang = Command::new(llvm.tool("clang")?);
    job::run(clang.args(["-fPIC", "-c", "-o"]).args([&object, &source]))?;
    Ok(object)
}
