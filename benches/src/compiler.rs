//! Builds a workload in each of the ways of [`crate::builds`].

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use devicertl_toolchain::{Arch, Cuda, Llvm, Vendor, tools_prefix};
use tempfile::TempDir;

use crate::builds::{CC, UPSTREAM, is_upstream, uses_lto};
use crate::tool::{copy_files, output_of, seconds_of};

/// The folder of the benchmark's sources.
pub const BENCHES: &str = env!("CARGO_MANIFEST_DIR");
/// Every image that is linked with devicertl's runtime has this symbol.
const OUR_MARK: &[u8] = b"__devicertl_version";

fn is_fortran(source: &Path) -> bool {
    source.extension().is_some_and(|it| it == "f90")
}

/// flang has no LTO of its own, and devicertl builds Fortran only through its command.
pub fn can_build(build: &str, source: &Path) -> bool {
    !is_fortran(source) || [UPSTREAM, CC].contains(&build)
}

pub struct Compiler {
    pub arch: Arch,
    clang: PathBuf,
    devicertl: PathBuf,
    /// Holds the objects of `measure/`, flags, and upstream's libraries laid out like ours.
    scratch: TempDir,
}

impl Compiler {
    pub fn new(arch: Arch, devicertl: PathBuf, upstream: Option<PathBuf>) -> Result<Self> {
        let compiler = Self {
            arch,
            clang: Llvm::find()?.tool("clang")?,
            devicertl,
            scratch: TempDir::new()?,
        };
        let upstream = upstream.unwrap_or_else(|| tools_prefix().join("upstream"));
        let copy = compiler.file("upstream");
        copy_files(&upstream.join("nvptx"), &copy)
            .and_then(|()| copy_files(&upstream.join("amdgpu"), &copy.join(Vendor::Amd.triple())))
            .context("the benchmark needs upstream's libraries: run scripts/setup")?;
        for name in ["measure", "for_fortran"] {
            let mut clang = compiler.clang(&format!("measure/{name}.c"));
            output_of(
                clang
                    .args(["-c", "-o"])
                    .arg(compiler.file(&format!("{name}.o"))),
            )?;
        }
        Ok(compiler)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn clang(&self, source: &str) -> Command {
        let mut clang = Command::new(&self.clang);
        clang.arg("-O2").arg(Path::new(BENCHES).join(source));
        clang
    }

    fn devicertl(&self, subcommand: &str) -> Command {
        let mut devicertl = Command::new(&self.devicertl);
        devicertl.args([subcommand, "--arch", self.arch.cpu()]);
        devicertl
    }

    /// Compiles and links, and returns the seconds that it took.
    pub fn build(&self, build: &str, source: &Path, program: &Path) -> Result<f64> {
        let mut command = match (build, is_fortran(source)) {
            (CC, false) => self.devicertl("cc"),
            (CC, true) => self.devicertl("fc"),
            (_, false) => self.plain_clang(build)?,
            (_, true) => self.plain_flang()?,
        };
        command.args(is_fortran(source).then(|| self.file("for_fortran.o")));
        command.arg("-O2").arg(source).arg(self.file("measure.o"));
        // The host's version of a complex sum needs this, and a GPU machine may lack it.
        command.arg("-l:libatomic.a");
        let seconds = seconds_of(command.arg("-o").arg(program))?;
        let bytes = fs::read(program)?;
        let is_marked = bytes.windows(OUR_MARK.len()).any(|at| at == OUR_MARK);
        ensure!(
            is_marked != is_upstream(build),
            "{} was linked with the wrong device runtime",
            program.display()
        );
        Ok(seconds)
    }

    fn plain_clang(&self, build: &str) -> Result<Command> {
        let mut flags = self.devicertl("flags");
        flags.arg("--no-pass");
        if is_upstream(build) {
            flags.env("DEVICERTL_LIBRARIES", self.file("upstream"));
        }
        fs::write(self.file("flags"), output_of(&mut flags)?)?;
        let mut response_file = OsString::from("@");
        response_file.push(self.file("flags"));
        let mut clang = Command::new(&self.clang);
        clang.arg(response_file);
        clang.args((!uses_lto(build)).then_some("-fno-offload-lto"));
        Ok(clang)
    }

    /// With upstream's runtime.
    fn plain_flang(&self) -> Result<Command> {
        let mut flang = Command::new(Llvm::find()?.tool("flang")?);
        flang.args(["-fopenmp", &format!("--offload-arch={}", self.arch.cpu())]);
        let mut folder = self.file("upstream");
        if self.arch.vendor() == Vendor::Nvidia {
            // flang looks for NVIDIA's tools on PATH alone.
            let inherited = env::var_os("PATH").unwrap_or_default();
            let tools = [Cuda::find()?.root().join("bin")].into_iter();
            flang.env(
                "PATH",
                env::join_paths(tools.chain(env::split_paths(&inherited)))?,
            );
        } else {
            folder.push(Vendor::Amd.triple());
            flang.arg("-nogpulib");
        }
        flang
            .arg("-Xoffload-linker")
            .arg(folder.join("libompdevice.a"));
        flang
            .args(["-Xoffload-linker", "-L", "-Xoffload-linker"])
            .arg(folder);
        Ok(flang)
    }

    /// The timer depends on the driver. An empty library of its name stands in at link time.
    pub fn build_kernel_timer(&self, lib: &Path) -> Result<()> {
        let driver = self.file("libcuda.so.1");
        let mut empty = Command::new(&self.clang);
        empty.args(["-shared", "-xc", "/dev/null", "-Wl,-soname,libcuda.so.1"]);
        output_of(empty.arg("-o").arg(&driver))?;
        let mut timer = self.clang("measure/kernel_timer.c");
        timer.args(["-shared", "-fPIC", "-Wl,--no-as-needed"]);
        output_of(timer.arg(driver).arg("-o").arg(lib.join("libcuda.so"))).map(drop)
    }
}
