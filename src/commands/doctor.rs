//! `devicertl doctor`: what is here, what is missing, and the fix.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
use devicertl_abi::Release;
use devicertl_toolchain::{
    Cuda, Llvm, Vendor, installed_gpus, libomp_is_current, newer_libomp, rocm_bitcode,
};

use crate::libraries::Libraries;

pub const DETAILS: &str = "\
`PROBLEM` marks what this machine needs and lacks, and makes the exit status 1. `absent` marks what
only some builds need.

Example:
  devicertl doctor || devicertl setup";

/// Prints one line for each check. Fails if something is missing that this machine needs.
pub fn execute() -> Result<ExitCode> {
    let mut report = Report::default();
    let cards = graphics_cards();
    let llvm = Llvm::find();
    match &llvm {
        Ok(llvm) => {
            report.required("release", release(llvm));
            report.required("compiler", compiler(llvm, "clang"));
            report.optional("Fortran", compiler(llvm, "flang"));
            report.required("linker", linker(llvm));
            report.required(
                "offloading",
                llvm.libomptarget().map(shown).map_err(Into::into),
            );
            report.required("libomp", libomp(llvm));
        }
        Err(error) => report.required("compiler", Err(anyhow::anyhow!("{error}"))),
    }
    report.required(
        "runtime",
        Libraries::locate().map(|found| shown(found.root())),
    );
    report.check("CUDA tools", cards.contains(&Vendor::Nvidia), cuda_tools());
    report.optional("AMD maths", amd_maths());
    if let Ok(llvm) = &llvm {
        report.check("driver", !cards.is_empty(), driver(llvm, &cards));
    }
    Ok(match report.failed {
        true => ExitCode::FAILURE,
        false => ExitCode::SUCCESS,
    })
}

#[derive(Default)]
struct Report {
    failed: bool,
}

impl Report {
    fn required(&mut self, name: &str, finding: Result<String>) {
        self.check(name, true, finding);
    }

    fn optional(&mut self, name: &str, finding: Result<String>) {
        self.check(name, false, finding);
    }

    fn check(&mut self, name: &str, required: bool, finding: Result<String>) {
        self.failed |= required && finding.is_err();
        match finding {
            Ok(found) => println!("ok       {name:<11} {found}"),
            Err(error) if required => println!("PROBLEM  {name:<11} {error:#}"),
            Err(error) => println!("absent   {name:<11} {error:#}"),
        }
    }
}

fn shown(path: impl AsRef<Path>) -> String {
    path.as_ref().display().to_string()
}

/// Starts the tool, which proves that it works, and gives the line of its banner that has `word`.
fn version(tool: &Path, word: &str) -> Result<String> {
    let output = Command::new(tool).arg("--version").output();
    let output = output.with_context(|| format!("{} does not start. Reinstall it", shown(tool)))?;
    let banner = String::from_utf8_lossy(&output.stdout);
    let line = banner.lines().find(|line| line.contains(word));
    let line = line.with_context(|| format!("{} gives no version. Reinstall it", shown(tool)))?;
    Ok(format!("{} ({line})", shown(tool)))
}

/// The release in use, and how to choose another that is installed.
fn release(llvm: &Llvm) -> Result<String> {
    crate::libraries::check_readable_by(llvm.release())?;
    let mut text = format!("LLVM {}", llvm.release());
    let others = Release::ALL.into_iter().filter(|&it| it != llvm.release());
    for other in others.filter_map(Llvm::of_release) {
        let (release, root) = (other.release(), shown(other.root()));
        text += &format!("; for LLVM {release}, set DEVICERTL_LLVM={root}");
    }
    Ok(text)
}

fn compiler(llvm: &Llvm, name: &str) -> Result<String> {
    version(&llvm.tool(name)?, "version")
}

fn linker(llvm: &Llvm) -> Result<String> {
    for tool in [
        "clang-linker-wrapper",
        "clang-nvlink-wrapper",
        "llvm-offload-binary",
        "ld.lld",
    ] {
        llvm.tool(tool)?;
    }
    version(Path::new("ld"), "").context("the host's linker is missing (`apt install binutils`)")
}

fn libomp(llvm: &Llvm) -> Result<String> {
    let own = llvm.libomp()?.canonicalize()?;
    if let Some(folder) = newer_libomp(llvm) {
        return Ok(format!(
            "{}, by rpath, as {} is older than the compiler",
            shown(folder.join("libomp.so.5")),
            shown(own)
        ));
    }
    ensure!(
        libomp_is_current(&own),
        "{} is older than the compiler, and `nowait` reductions can hang with it. Install LLVM \
         {}'s libomp, or run `devicertl setup`, which puts one in the tools prefix",
        shown(own),
        llvm.release()
    );
    Ok(shown(own))
}

fn cuda_tools() -> Result<String> {
    version(&Cuda::find()?.root().join("bin/ptxas"), "release")
}

fn amd_maths() -> Result<String> {
    rocm_bitcode()
        .map(shown)
        .context(crate::compiler::NO_AMD_MATHS)
}

fn driver(llvm: &Llvm, cards: &[Vendor]) -> Result<String> {
    let gpus: Vec<_> = installed_gpus(llvm)
        .iter()
        .map(ToString::to_string)
        .collect();
    match cards {
        _ if !gpus.is_empty() => Ok(gpus.join(", ")),
        [] => bail!(
            "there is no GPU and no driver, so programs run on the virtual GPU. To build for \
             another machine, give --arch"
        ),
        [Vendor::Nvidia, ..] => bail!(
            "there is an NVIDIA card, but no driver reports a GPU of sm_70 or later. Install \
             NVIDIA's driver, and check it with `nvidia-smi`"
        ),
        [Vendor::Amd, ..] => bail!(
            "there is an AMD card, but no driver reports a GPU of gfx900 or later. Install ROCm's \
             runtime (libhsa-runtime64), join the `render` group, and check with `rocminfo`"
        ),
    }
}

/// The vendors of the GPUs on the PCI bus, which lists them with or without a driver.
fn graphics_cards() -> Vec<Vendor> {
    let devices = fs::read_dir("/sys/bus/pci/devices")
        .into_iter()
        .flatten()
        .flatten();
    let vendor_of = |device: fs::DirEntry| {
        let field = |name| fs::read_to_string(device.path().join(name)).ok();
        // Display controllers, and the processing accelerators that AMD's Instinct cards claim to be.
        let is_gpu = matches!(field("class")?.get(..4)?, "0x03" | "0x12");
        match field("vendor")?.trim() {
            "0x10de" if is_gpu => Some(Vendor::Nvidia),
            "0x1002" if is_gpu => Some(Vendor::Amd),
            _ => None,
        }
    };
    devices.filter_map(vendor_of).collect()
}
