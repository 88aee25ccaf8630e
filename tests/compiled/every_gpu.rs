//! The test programs link for real GPUs of every generation, with nothing left undefined.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use devicertl_toolchain::Arch;
use object::{Object, ObjectSymbol};

use crate::extent::is_full;
use crate::image::Image;
use crate::program::{FOLDER, Language, Program};
use crate::tools::{DEVICERTL, output_of};

const MAIN_AMD: &[&str] = &["gfx90a", "gfx942", "gfx1100"];
const OTHER_AMD: &[&str] = &["gfx906", "gfx908", "gfx950", "gfx1030", "gfx1201"];
/// Between them they use generic mode, printing, locks, the heap, reductions and dynamic schedules.
const BROAD: &[&str] = &["debug_misuse", "reduction_many_teams_mixed_types"];

/// CUDA's driver defines these when it loads an image.
const FROM_THE_DRIVER: [&str; 3] = ["free", "malloc", "vprintf"];

/// Builds one executable for all of `archs`, and checks each image in it.
fn link(program: &Program, archs: &[&str], folder: &Path) -> Result<PathBuf> {
    let executable = folder.join(&program.name);
    let mut command = Command::new(DEVICERTL);
    command.arg(match program.language {
        Language::C => "cc",
        Language::Cxx => "c++",
        Language::Fortran => "fc",
    });
    command.args(["--arch", &archs.join(","), "-O2", "-Iinclude", "-lm"]);
    command
        .args(&program.command_options)
        .arg(&program.file)
        .args(&program.other_sources)
        .args(&program.compiler_flags);
    output_of(command.current_dir(FOLDER).arg("-o").arg(&executable))?;
    for arch in archs {
        let bytes = Image::extract(&executable, arch)?.bytes()?;
        let elf = object::File::parse(&*bytes)?;
        let is_ours = elf.symbol_by_name("__devicertl_version").is_some();
        ensure!(is_ours, "{arch} has another runtime");
        // NVIDIA's linker leaves marks of its own, whose names no C program could have.
        let is_provided = |name: &str| {
            arch.starts_with("sm_") && (FROM_THE_DRIVER.contains(&name) || name.starts_with(".nv"))
        };
        for symbol in elf
            .symbols()
            .filter(|it| it.is_undefined() && !it.is_weak())
        {
            let name = symbol.name()?;
            ensure!(name.is_empty() || is_provided(name), "{arch} lacks {name}");
        }
    }
    Ok(executable)
}

fn link_each(is_chosen: impl Fn(&str) -> bool, archs: &[&str]) -> Result<()> {
    let mut programs = Program::all()?;
    programs.retain(|program| is_chosen(&program.name) && program.links_alone_for_every_gpu());
    ensure!(!programs.is_empty(), "no such program");
    let mut faults = String::new();
    for program in &programs {
        if let Err(error) = link(program, archs, tempfile::tempdir()?.path()) {
            faults += &format!("{}: {error:#}\n", program.name);
        }
    }
    ensure!(faults.is_empty(), "{faults}");
    println!("linked {} programs for {archs:?}", programs.len());
    Ok(())
}

/// Every NVIDIA GPU that the CUDA of `scripts/setup` assembles for. It has dropped those before
/// sm_75, for which the instruction tests of `compiler/bitcode` check the PTX.
fn nvidia() -> Vec<&'static str> {
    let names = Arch::NVIDIA.iter().copied();
    let supported = names.skip_while(|&name| name != "sm_75");
    supported.filter(|name| !name.ends_with('a')).collect()
}

#[test]
fn programs_link_for_the_main_amd_gpus() -> Result<()> {
    let sample = ["debug_misuse", "fortran_loops"];
    link_each(|name| is_full() || sample.contains(&name), MAIN_AMD)
}

#[test]
fn the_other_generations_link() -> Result<()> {
    match is_full() {
        true => link_each(
            |name| BROAD.contains(&name),
            &[&nvidia(), OTHER_AMD].concat(),
        ),
        false => link_each(|name| name == BROAD[1], OTHER_AMD),
    }
}

#[test]
fn one_program_serves_both_vendors() -> Result<()> {
    let [oldest, .., newest] = nvidia()[..] else {
        anyhow::bail!("too few NVIDIA GPUs")
    };
    link_each(|name| name == "lock_idioms", &[oldest, newest, "gfx90a"])
}

#[test]
fn gpus_that_need_a_newer_ptx_than_the_compilers_choose_link() -> Result<()> {
    let is_chosen = |name: &str| ["single_copyprivate", "fortran_api"].contains(&name);
    link_each(is_chosen, &["sm_88", "sm_110"])
}

/// libomptarget polls during every kernel of an image that has the client.
#[test]
fn only_a_program_that_can_reach_the_host_has_the_rpc_client() -> Result<()> {
    let (programs, folder) = (Program::all()?, tempfile::tempdir()?);
    let archs = ["sm_90", "gfx90a"];
    for (name, expected) in [
        ("loop_zero_and_tiny_trip_counts", [false, false]),
        ("printf_formats", [false, true]),
        ("host_call", [true, true]),
    ] {
        let program = programs.iter().find(|it| it.name == name).context(name)?;
        let executable = link(program, &archs, folder.path())?;
        for (arch, expected) in archs.into_iter().zip(expected) {
            let symbols = Image::extract(&executable, arch)?.shown_by("llvm-readelf", "--syms")?;
            assert_eq!(
                symbols.contains("__llvm_rpc_client"),
                expected,
                "{name}, {arch}"
            );
        }
    }
    Ok(())
}
