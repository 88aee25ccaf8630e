//! Builds one variant of a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use devicertl_toolchain::Vendor;

use crate::case::{Case, require};
use crate::program::{FOLDER, Language, Program};
use crate::tools::{DEVICERTL, output_of, plain_clang};
use crate::variant::{Route, Variant};

/// Every image that is linked with this runtime has this symbol.
const MARKER: &[u8] = b"__devicertl_version";

/// Builds into `folder`. There is nothing to run if the build had to fail, and did.
pub fn build(variant: &Variant, program: &Program, folder: &Path) -> Result<Option<Case>> {
    let name = variant.name(program);
    let executable = folder.join(&name);
    let scratch = tempfile::tempdir()?;
    let mut link = compiler(variant, program, scratch.path())?;
    link.arg(&program.file).args(&program.other_sources);
    for (index, args) in program.libraries.iter().enumerate() {
        let library = format!("{name}.{index}.so");
        let mut shared = compiler(variant, program, scratch.path())?;
        shared.args(["-fPIC", "-shared", &format!("-Wl,-soname,{library}")]);
        output_of(shared.args(args).arg("-o").arg(folder.join(&library)))?;
        link.arg(folder.join(library)).arg("-Wl,-rpath,$ORIGIN");
    }
    link.args(["-lm", "-o"]).arg(&executable);

    if !program.refusals.is_empty() || program.needs.nvidia && variant.arch.vendor() == Vendor::Amd
    {
        let output = link.output()?;
        ensure!(
            !output.status.success() && !executable.exists(),
            "the build did not fail"
        );
        require(&String::from_utf8_lossy(&output.stderr), &program.refusals)?;
        return Ok(None);
    }
    output_of(&mut link)?;
    let mut expectations = program.expectations.clone();
    if variant.is_checked() {
        // These runs make mistakes on purpose.
        expectations.stops.clear();
    }
    let image = fs::read(&executable)?;
    ensure!(
        image.windows(MARKER.len()).any(|bytes| bytes == MARKER),
        "the program was linked with another device runtime"
    );
    Ok(Some(Case {
        name,
        executable,
        on_hardware: variant.is_on_hardware(),
        expectations,
        limit: (program.limit_without_lto.clone()).filter(|_| variant.route == Route::NoLto),
    }))
}

/// The compiler with its flags, which lacks only inputs and an output.
fn compiler(variant: &Variant, program: &Program, scratch: &Path) -> Result<Command> {
    let (subcommand, clang) = match program.language {
        Language::C => ("cc", "clang"),
        Language::Cxx => ("c++", "clang++"),
        Language::Fortran => ("fc", "flang"),
    };
    let devicertl = |subcommand| {
        let mut command = Command::new(DEVICERTL);
        command.args([subcommand, "--arch", &variant.arch.to_string()]);
        command.args(&program.command_options);
        command.args(matches!(variant.route, Route::NoPass | Route::NoLto).then_some("--no-pass"));
        command.args(variant.is_checked().then_some("--check"));
        if variant.route == Route::CheckRuntime {
            command.env("DEVICERTL_CHECK_RUNTIME", "1");
        }
        command
    };
    let mut compiler = match variant.route {
        Route::Command | Route::NoPass | Route::Check | Route::CheckRuntime => {
            devicertl(subcommand)
        }
        Route::Flags => plain_clang(clang, &mut devicertl("flags"), true, scratch)?,
        Route::NoLto if variant.is_on_hardware() => {
            plain_clang(clang, &mut devicertl("flags"), false, scratch)?
        }
        // The virtual GPU takes only bitcode, so this asks for the copy that clang would make.
        Route::NoLto => {
            let mut clang = plain_clang(clang, &mut devicertl("flags"), true, scratch)?;
            let library = per_file_runtime(scratch)?;
            for word in ["-mlink-builtin-bitcode", &library.to_string_lossy()] {
                clang.args([
                    "-Xopenmp-target=nvptx64-nvidia-cuda",
                    &format!("-Xclang={word}"),
                ]);
            }
            clang
        }
    };
    if program.language == Language::Fortran {
        compiler.arg("-module-dir").arg(scratch);
    }
    compiler
        .current_dir(FOLDER)
        .args(variant.level.flags())
        .args(&program.compiler_flags)
        .args(["-Iinclude", "-fuse-ld=lld"]);
    Ok(compiler)
}

/// The library that clang copies into each file, according to the flags in `scratch`.
fn per_file_runtime(scratch: &Path) -> Result<PathBuf> {
    let flags = fs::read_to_string(scratch.join("flags"))?;
    let words = shlex::split(&flags).unwrap_or_default();
    let folder = words
        .iter()
        .find_map(|word| word.strip_prefix("--libomptarget-nvptx-bc-path="));
    let folder = folder.context("the flags name no runtime")?;
    Ok(Path::new(folder).join("libomptarget-nvptx.bc"))
}
