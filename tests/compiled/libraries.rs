//! What the C, C++ and Fortran libraries cost a kernel, and whose definitions win.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_toolchain::{Llvm, Vendor};

use crate::runtime::KERNELS;
use crate::tools::{DEVICERTL, output_of};

#[test]
fn a_check_that_never_fails_adds_no_stack() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("checked");
    let mut build = Command::new(DEVICERTL);
    build.args([
        "c++",
        "--arch",
        "sm_90,gfx90a",
        "-O2",
        "-std=c++20",
        "-D_GLIBCXX_ASSERTIONS",
    ]);
    output_of(
        build
            .current_dir(KERNELS)
            .args(["checked.cpp", "-o"])
            .arg(&program),
    )?;
    let file = fs::read(program)?;
    let mut stacks = Vec::new();
    for image in devicertl_image::in_program(&file)? {
        let kernels = image
            .contents()?
            .context("an image is not machine code")?
            .kernels;
        stacks.extend(kernels.iter().map(|it| it.resources.stack_bytes));
    }
    assert_eq!(stacks, [Some(0); 2]);
    Ok(())
}

#[test]
fn a_users_device_archive_wins() -> Result<()> {
    const LIBRARY: &str = "int rand(void) { return 4; }";
    const MAIN: &str = "int rand(void);
        int main(void) {
          int drawn;
          #pragma omp target map(from : drawn)
          drawn = rand();
          return drawn != 4;
        }";
    let (llvm, folder) = (Llvm::find()?, tempfile::tempdir()?);
    fs::write(folder.path().join("library.c"), LIBRARY)?;
    fs::write(folder.path().join("main.c"), MAIN)?;
    let run = |program: &std::path::Path, args: &str| {
        let mut command = Command::new(program);
        command.env("OMP_TARGET_OFFLOAD", "mandatory");
        output_of(command.current_dir(&folder).args(args.split(' ')))
    };
    let triple = Vendor::Amd.triple();
    run(
        &llvm.tool("clang")?,
        &format!("--target={triple} -mcpu=gfx90a -nogpulib -flto -c library.c"),
    )?;
    run(&llvm.tool("llvm-ar")?, "rcs libown.a library.o")?;
    run(
        DEVICERTL.as_ref(),
        "cc --arch virtual64 -O2 main.c -Xoffload-linker libown.a -o main",
    )?;
    run(&folder.path().join("main"), "")?;
    Ok(())
}
