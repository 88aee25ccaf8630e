//! Reads a compiler's command line: takes out devicertl's options, and asks the compiler's driver
//! what the rest means.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use clap::{Args, FromArgMatches};
use devicertl_toolchain::Llvm;

use super::job::{Job, LINKER_WRAPPER, Listing};
use super::language::Language;
use super::words;
use crate::build::Build;
use crate::options::BuildOptions;

/// Makes the driver plan for a GPU, and need no vendor's tools to do so.
const ANY_GPU: [&str; 4] = [
    "-fopenmp",
    "--offload-arch=sm_90",
    "-nogpulib",
    "-Qunused-arguments",
];

/// Keeps vector maths, profiling and UBSan to the host. Unlike the flags in `device.rsp`, these must
/// follow the user's, because only the driver takes them.
const HOST_ONLY: [&str; 5] = [
    "-fveclib=none",
    "-fno-profile-generate",
    "-fno-profile-instr-generate",
    "-fno-coverage-mapping",
    "-fno-sanitize=undefined",
];

/// Part of the driver's diagnostic for an option at the end of a line that needs a value.
const LACKS_VALUE: &str = "is missing (expected";

const EXAMPLES: &str = "\
Every other argument goes to the compiler, after -fopenmp. `-help` lists the compiler's options.

Examples:
  devicertl cc --arch sm_90 -O2 app.c -o app
  devicertl c++ --arch sm_90,gfx90a -O2 -c solver.cpp
  devicertl fc --arch virtual32 -g app.f90 -o app
  make CC='devicertl cc --arch native'";

/// How far the compiler is asked to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// There is no input, as with `--version`.
    Query,
    Compile,
    Link,
}

/// An argument that concerns devicertl.
enum Flag<'a> {
    /// One of its own options, and whether the next argument is the value.
    Own {
        takes_value: bool,
    },
    /// The compiler's ways to choose GPUs, which `--arch` must be able to replace.
    Gpus {
        list: &'a str,
        takes_value: bool,
    },
    /// A list of GPU triples, which the architectures imply.
    Triples,
    CudaPath(&'a OsStr),
    RocmPath(&'a OsStr),
    NoLto,
    // These also go to the compiler, whose jobs do not show them.
    Verbose,
    DryRun,
    FullDeviceDebugInfo,
    TargetDebug,
}

impl<'a> Flag<'a> {
    fn of(arg: &'a OsStr, next: Option<&'a OsString>) -> Option<Self> {
        let mut parts = arg
            .as_bytes()
            .splitn(2, |&byte| byte == b'=')
            .map(OsStr::from_bytes);
        let (name, value) = (parts.next()?.to_str()?, parts.next());
        let is_gpu = |triple: &str| triple.starts_with("nvptx") || triple.starts_with("amdgcn");
        Some(match (name, value) {
            ("--arch" | "--heap-size", _) => Self::Own {
                takes_value: value.is_none(),
            },
            ("--check" | "--debug" | "--no-pass" | "--pass" | "--help", None) => {
                Self::Own { takes_value: false }
            }
            ("--offload-arch", Some(list)) => Self::Gpus {
                list: list.to_str()?,
                takes_value: false,
            },
            ("-Xopenmp-target", _) => Self::Gpus {
                list: next?.to_str()?.strip_prefix("-march=")?,
                takes_value: true,
            },
            ("-fopenmp-targets" | "--offload-targets", Some(list))
                if list.to_str()?.split(',').all(is_gpu) =>
            {
                Self::Triples
            }
            ("--cuda-path", Some(path)) => Self::CudaPath(path),
            ("--rocm-path", Some(path)) => Self::RocmPath(path),
            ("-fno-offload-lto", None) => Self::NoLto,
            ("-v" | "--verbose", None) => Self::Verbose,
            ("-###", None) => Self::DryRun,
            ("--cuda-noopt-device-debug", None) => Self::FullDeviceDebugInfo,
            ("-fopenmp-target-debug", _) => Self::TargetDebug,
            _ => return None,
        })
    }
}

/// A compiler's command line.
#[derive(Debug)]
pub struct CommandLine {
    pub language: Language,
    /// What goes to the compiler, with response files expanded.
    pub args: Vec<OsString>,
    pub goal: Goal,
    /// The jobs that the driver would run for some GPU.
    pub jobs: Vec<Job>,
    /// `-v`.
    pub verbose: bool,
    /// `-###`.
    pub dry_run: bool,
    /// Where `--` is in `args`. All after it are files.
    end_of_flags: Option<usize>,
    /// devicertl's own options.
    own: Vec<OsString>,
    offload_archs: Vec<String>,
    target_debug: bool,
    full_device_debug_info: bool,
    cuda_path: Option<PathBuf>,
    rocm_path: Option<PathBuf>,
}

impl CommandLine {
    pub fn parse(language: Language, args: Vec<OsString>) -> Result<Self> {
        let mut line = Self {
            language,
            args: Vec::new(),
            goal: Goal::Query,
            jobs: Vec::new(),
            verbose: false,
            dry_run: false,
            end_of_flags: None,
            own: Vec::new(),
            offload_archs: Vec::new(),
            target_debug: false,
            full_device_debug_info: false,
            cuda_path: None,
            rocm_path: None,
        };
        let mut args = words::expand_response_files(args)?.into_iter().peekable();
        while let Some(arg) = args.next() {
            let next = args.peek().cloned();
            match Flag::of(&arg, next.as_ref()) {
                None if arg == "--" && !line.awaits_value()? => {
                    line.end_of_flags = Some(line.args.len());
                    line.args.extend([arg].into_iter().chain(&mut args));
                }
                Some(flag) if !line.awaits_value()? => line.take(flag, &arg, &mut args)?,
                _ => line.args.push(arg),
            }
        }
        if !line.args.is_empty() {
            line.ask_driver()?;
        }
        Ok(line)
    }

    fn take(
        &mut self,
        flag: Flag,
        arg: &OsStr,
        rest: &mut impl Iterator<Item = OsString>,
    ) -> Result<()> {
        match flag {
            Flag::Own { takes_value } => {
                self.own.push(arg.into());
                if takes_value {
                    self.own.push(
                        rest.next()
                            .with_context(|| format!("{} needs a value", arg.display()))?,
                    );
                }
            }
            Flag::Gpus { list, takes_value } => {
                self.offload_archs.push(list.into());
                rest.take(takes_value.into()).for_each(drop);
            }
            Flag::Triples => {}
            Flag::CudaPath(path) => self.cuda_path = Some(path.into()),
            Flag::RocmPath(path) => self.rocm_path = Some(path.into()),
            Flag::NoLto => bail!(
                "-fno-offload-lto would give each file its own copy of the runtime, and \
                 Fortran or multi-file device code could go wrong. Remove the flag"
            ),
            Flag::Verbose | Flag::DryRun | Flag::FullDeviceDebugInfo | Flag::TargetDebug => {
                self.verbose |= matches!(flag, Flag::Verbose);
                self.dry_run |= matches!(flag, Flag::DryRun);
                self.full_device_debug_info |= matches!(flag, Flag::FullDeviceDebugInfo);
                self.target_debug |= matches!(flag, Flag::TargetDebug);
                self.args.push(arg.into());
            }
        }
        Ok(())
    }

    /// The compiler, with no arguments.
    pub fn driver(&self) -> Result<Command> {
        Ok(Command::new(self.language.compiler(&Llvm::find()?)?))
    }

    /// Whether the arguments so far end in an option that takes the next one, as `-Xlinker` does.
    fn awaits_value(&self) -> Result<bool> {
        let ends_in_option = self
            .args
            .last()
            .is_some_and(|arg| arg.as_bytes().starts_with(b"-"));
        Ok(ends_in_option && Listing::of(self.driver()?.args(&self.args))?.says(LACKS_VALUE))
    }

    fn ask_driver(&mut self) -> Result<()> {
        let listing = Listing::of(self.driver()?.args(ANY_GPU).args(&self.args))?;
        // The compiler gets such a line as it is. Our own flags would be taken for what it lacks.
        if [LACKS_VALUE, "no input files", "no such file"]
            .iter()
            .any(|text| listing.says(text))
        {
            return Ok(());
        }
        let listing = match listing.status.success() {
            true => listing,
            false => Listing::of(self.driver()?.args(ANY_GPU).args(self.args_then([])))?,
        };
        self.jobs = listing.jobs;
        self.goal = match self.link() {
            // Build systems ask this way which linker the host has.
            Some(link) if link.has("--version") => Goal::Query,
            Some(_) => Goal::Link,
            None if !self.jobs.is_empty() => Goal::Compile,
            None if listing.status.success() => Goal::Query,
            // The real run will say what is wrong.
            None => Goal::Link,
        };
        Ok(())
    }

    /// The user's arguments, with `flags` after the last of the user's flags, so that they win.
    pub fn args_then<'a>(&'a self, flags: impl IntoIterator<Item = &'a str>) -> Vec<OsString> {
        let (before, files) = self
            .args
            .split_at(self.end_of_flags.unwrap_or(self.args.len()));
        let mut args = before.to_vec();
        if self.language != Language::Fortran {
            args.push("--start-no-unused-arguments".into());
            let undoing = HOST_ONLY
                .into_iter()
                .flat_map(|flag| ["-Xarch_device", flag]);
            args.extend(undoing.chain(flags).map(Into::into));
            args.push("--end-no-unused-arguments".into());
        }
        args.extend_from_slice(files);
        args
    }

    /// The job that links, if there is one.
    pub fn link(&self) -> Option<&Job> {
        self.jobs.iter().find(|job| job.is(LINKER_WRAPPER))
    }

    pub fn links(&self) -> bool {
        self.goal == Goal::Link
    }

    /// Whether the user asks for debug information, but not at the price of unoptimised NVIDIA code.
    pub fn wants_device_lines_only(&self) -> bool {
        let compiles = self.jobs.iter().filter(|job| job.is_for_device());
        let in_compile = compiles
            .flat_map(|job| job.joined_values("-debug-info-kind="))
            .next();
        let in_link = self.link().and_then(|link| {
            let flags = link.joined_values("--device-compiler=nvptx64-nvidia-cuda=-g");
            flags
                .last()
                .filter(|level| !level.as_bytes().ends_with(b"0"))
        });
        in_compile.or(in_link).is_some() && !self.full_device_debug_info
    }

    /// devicertl's own options. Like any clap parser, this exits on `--help` or a bad value.
    pub fn options(&self) -> BuildOptions {
        let name = match self.language {
            Language::C => "devicertl cc",
            Language::Cxx => "devicertl c++",
            Language::Fortran => "devicertl fc",
        };
        let matches = BuildOptions::augment_args(clap::Command::new(name))
            .about("Compile and link with OpenMP offloading and the devicertl runtime")
            .override_usage(format!("{name} [OPTIONS] [COMPILER ARGUMENTS]..."))
            .after_help(EXAMPLES)
            .no_binary_name(true)
            .args_override_self(true)
            .get_matches_from(&self.own);
        BuildOptions::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    /// The build that `options` and the compiler's own offloading flags describe.
    pub fn build(&self, mut options: BuildOptions) -> Result<Build> {
        // `--arch` overrides a project's `--offload-arch`, so that it can be tried on another GPU.
        if options.arch().is_none() && !self.offload_archs.is_empty() {
            options.arch = Some(self.offload_archs.join(","));
        }
        options.debug |= self.target_debug;
        let mut build = Build::new(options)?;
        build.cuda_path.clone_from(&self.cuda_path);
        build.rocm_path.clone_from(&self.rocm_path);
        build.relocatable = self.link().is_some_and(|link| link.has("-r"));
        Ok(build)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> CommandLine {
        CommandLine::parse(Language::C, line.split(' ').map(Into::into).collect()).unwrap()
    }

    #[test]
    fn the_goal_follows_from_inputs_and_flags() {
        for (line, goal) in [
            ("--version", Goal::Query),
            ("-print-file-name=libm.so -I include", Goal::Query),
            ("-Wl,--version -Wl,-z,relro", Goal::Query),
            ("-x c -E -", Goal::Compile),
            ("-x c - -o -c", Goal::Link),
            ("-x c - -Xlinker -E", Goal::Link),
            ("-x c -Xclang=-Wall -c -", Goal::Compile),
            ("-x c-header - -o a.pch", Goal::Compile),
            (
                "-x c - --offload-device-only -fveclib=libmvec -S",
                Goal::Compile,
            ),
            ("-x c - -o", Goal::Query),
            ("-shared -Wl,--whole-archive,liba.a -o liba.so", Goal::Link),
        ] {
            assert_eq!(parse(line).goal, goal, "{line}");
        }
    }

    #[test]
    fn own_options_are_taken_out_unless_they_are_values() {
        let line = parse("--arch sm_90 -Xlinker --debug --heap-size=1G a.c --no-pass");
        assert_eq!(line.args, ["-Xlinker", "--debug", "a.c"]);
        assert_eq!(line.own, ["--arch", "sm_90", "--heap-size=1G", "--no-pass"]);
        let line = parse("-Xclang=-w --debug -Xclang -o --pass -dumpdir --no-pass -- --debug");
        assert_eq!(line.own, ["--debug", "--pass"]);
    }

    #[test]
    fn every_spelling_of_a_gpu_is_recognised() {
        let line = parse(
            "-fopenmp-targets=nvptx64,amdgcn-amd-amdhsa -Xopenmp-target=nvptx64 -march=sm_80 \
             -march=native --offload-arch=gfx90a -Xopenmp-target -O1",
        );
        assert_eq!(line.offload_archs, ["sm_80", "gfx90a"]);
        assert_eq!(line.args, ["-march=native", "-Xopenmp-target", "-O1"]);
    }
}
