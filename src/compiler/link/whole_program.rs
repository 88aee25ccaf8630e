//! Assembles an NVIDIA program as one, where link-time optimisation has made it one module.
//!
//! `clang-nvlink-wrapper` always assembles relocatable code. `ptxas` then calls even its own helpers,
//! such as division's slow path, by the full calling convention, which costs every caller registers.
//! It also cannot fit a function to the register limit of the kernels that call it.
//!
//! So this command stands in for that tool too, and leaves it whatever needs a real link.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use devicertl_toolchain::Vendor;

use super::hook::{self, Caller};
use super::prologues;
use super::ptx::Ptx;
use crate::build::joined;
use crate::compiler::job::{self, Job};
use crate::compiler::words;
use crate::libraries::REPAIRS;

/// The tool that links the code for one NVIDIA GPU.
pub const NVLINK_WRAPPER: &str = "clang-nvlink-wrapper";

/// The starts of the flags with which that tool writes something other than a finished image, or
/// takes in code that the program does not name.
const OTHER_WORK: [&str; 7] = [
    "-r",
    "--relocatable",
    "-u",
    "--dry-run",
    "--lto-emit-",
    "--plugin-opt=lto-partitions",
    "--plugin-opt=thinlto",
];

/// In a whole program `ptxas` gives each kernel its own copy of all that it may call, in a time that
/// grows faster than their size. These are the bytes of PTX that it copies in a few seconds.
const MOST_FOR_A_KERNEL: usize = 256 << 10;
const MOST_FOR_ALL: usize = 4 << 20;

/// Makes `link` start this command for each NVIDIA GPU.
pub fn arrange(link: &mut Job, scratch: &Path) -> Result<()> {
    let triple = Vendor::Nvidia.triple();
    // Without the pass, nothing would note which kernels need a larger stack.
    let pass = format!("--device-linker={triple}=--plugin-opt=-load-pass-plugin=");
    if link.joined_values(&pass).next().is_some() {
        symlink(hook::command()?, scratch.join(NVLINK_WRAPPER))?;
        let flag = format!("--device-compiler={triple}=-B");
        link.args.push(joined(&flag, scratch));
    }
    Ok(())
}

/// Does the work of [`NVLINK_WRAPPER`].
pub fn execute(args: Vec<OsString>) -> Result<ExitCode> {
    let tool = Caller::find()?.llvm.tool(NVLINK_WRAPPER)?;
    let link = Job::new(tool, words::expand_response_files(args)?);
    let image = link.value_of("-o").filter(|_| has_only_bitcode(&link));
    if !image.map_or(Ok(false), |image| make_whole(&link, image.as_ref()))? {
        link.run()?;
    }
    (link.value_of("-o")).map_or(Ok(()), |image| prologues::mend(image.as_ref()))?;
    Ok(ExitCode::SUCCESS)
}

/// Whether this is a final link in which no input is machine code yet.
fn has_only_bitcode(link: &Job) -> bool {
    let is_machine_code =
        |pair: &[OsString]| pair[0] != "-o" && pair[0] != "-plugin" && is_elf(pair[1].as_ref());
    let is_asked = |flag: &&str| link.joined_values(flag).next().is_some();
    !OTHER_WORK.iter().any(is_asked) && !link.args.windows(2).any(is_machine_code)
}

fn is_elf(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && magic == object::elf::ELFMAG
}

/// False if the program needs something from outside. The real link then finds that in an archive
/// of machine code, or says what is wrong.
fn make_whole(link: &Job, image: &Path) -> Result<bool> {
    job::run(link.command().arg("--lto-emit-asm"))?;
    let ptx = image.with_extension("s");
    fs::rename(image, &ptx).with_context(|| format!("cannot write {}", ptx.display()))?;
    let is_whole = assemble(link, &ptx, image);
    if !link.has("--save-temps") {
        fs::remove_file(&ptx)?;
    }
    is_whole
}

fn assemble(link: &Job, ptx: &Path, image: &Path) -> Result<bool> {
    let program = Ptx::outline(&fs::read(ptx)?);
    // `ptxas` refuses an undefined function, but would quietly define such a variable.
    if program.has_undefined_variable {
        return Ok(false);
    }
    // In a whole program `ptxas` leaves what a pointer calls out of a kernel's stack.
    if program.calls_a_pointer {
        return assemble_shared(link, ptx, &program, image);
    }
    let is_optimised = !link.has("-g") && level(link) != "0";
    let called = program.called_bytes();
    let limit = if is_optimised { MOST_FOR_A_KERNEL } else { 0 };
    let is_worth_copying =
        called.iter().all(|&it| it <= limit) && called.iter().sum::<usize>() <= MOST_FOR_ALL;
    // In a whole program `ptxas` keeps a reduction to 32 registers, unless an optimisation stops it.
    let has_only_repairs = (link.args.iter()).any(|it| Path::new(it).ends_with(REPAIRS));
    if (!is_worth_copying || has_only_repairs) && assemble_shared(link, ptx, &program, image)? {
        return Ok(true);
    }
    succeeds(link, ptxas(link).arg(ptx).arg("-o").arg(image))
}

/// Keeps one copy of each function, which must then fit the registers of every kernel.
fn assemble_shared(link: &Job, ptx: &Path, program: &Ptx, image: &Path) -> Result<bool> {
    let object = image.with_extension("cubin");
    let registers = format!(
        "--device-function-maxrregcount={}",
        program.fewest_registers
    );
    let mut ptxas = ptxas(link);
    ptxas
        .args(["-c", &registers])
        .arg(ptx)
        .arg("-o")
        .arg(&object);
    if !succeeds(link, &mut ptxas)? {
        return Ok(false);
    }
    let mut nvlink = Command::new(Path::new(ptxas.get_program()).with_file_name("nvlink"));
    // The launch library gives such kernels their stack.
    nvlink
        .args(["--suppress-stack-size-warning", "-arch"])
        .args(link.value_of("-arch"));
    nvlink.args(link.has("-g").then_some("-g"));
    let is_linked = succeeds(link, nvlink.arg(&object).arg("-o").arg(image));
    if !link.has("--save-temps") {
        fs::remove_file(&object)?;
    }
    is_linked
}

/// Runs one of NVIDIA's tools. A failure is silent, because another way is tried next.
fn succeeds(link: &Job, tool: &mut Command) -> Result<bool> {
    if link.has("-v") {
        eprintln!(" {:?}", tool.arg("-v"));
    }
    let Some(done) = tool.output().ok().filter(|it| it.status.success()) else {
        return Ok(false);
    };
    io::stderr().write_all(&[done.stdout, done.stderr].concat())?;
    Ok(true)
}

fn level(link: &Job) -> &OsStr {
    let given = link.joined_values("-plugin-opt=O").last();
    given.unwrap_or("3".as_ref())
}

/// The assembler that the real tool would run, with its options, but not `-c`.
fn ptxas(link: &Job) -> Command {
    let places = [("--cuda-path=", "bin/ptxas"), ("--ptxas-path=", "ptxas")];
    let named = places
        .into_iter()
        .filter_map(|(flag, file)| Some(Path::new(link.joined_values(flag).last()?).join(file)))
        .find(|path| path.exists());
    let mut ptxas = Command::new(named.unwrap_or("ptxas".into()));
    ptxas.args(["-m64", "-arch"]).args(link.value_of("-arch"));
    match link.has("-g") {
        true => ptxas.args(["-O0", "-g"]),
        false => ptxas.arg("--opt-level").arg(level(link)),
    };
    ptxas
}
