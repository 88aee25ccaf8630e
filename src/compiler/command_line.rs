//! Reads a compiler's command line: takes out devicertl's options, and sees what the rest asks for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, FromArgMatches};

use super::language::Language;
use super::words;
use crate::build::Build;
use crate::options::BuildOptions;

const OWN_SWITCHES: &[&str] = &["--debug", "--no-pass", "--pass", "--help"];

/// The flags whose value is the next argument, which is then no flag and no input.
const TAKES_VALUE: &[&str] = &[
    "--arch",
    "--heap-size",
    "-o",
    "-x",
    "-D",
    "-U",
    "-I",
    "-J",
    "-L",
    "-B",
    "-T",
    "-u",
    "-z",
    "-e",
    "-l",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-include",
    "-include-pch",
    "-imacros",
    "-idirafter",
    "-iquote",
    "-isystem",
    "-isysroot",
    "-mllvm",
    "-mmlir",
    "-module-dir",
    "-target",
    "--sysroot",
    "--param",
    "--config",
];

/// The compiler's flags that stop it before the link.
const STOPS_EARLY: &[&str] = &[
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-fsyntax-only",
    "--compile",
    "--assemble",
    "--preprocess",
    "--precompile",
    "--analyze",
    "--offload-device-only",
];

const EXAMPLES: &str = "\
Every other argument goes to the compiler, after -fopenmp. `-help` lists the compiler's options.

Examples:
  devicertl cc --arch sm_90 -O2 app.c -o app
  devicertl c++ --arch sm_90,gfx90a -O2 -c solver.cpp
  devicertl fc --arch virtual32 -g app.f90 -o app
  make CC='devicertl cc --arch native'";

/// How far the compiler is asked to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// There is no input, as with `--version`.
    #[default]
    Query,
    Compile,
    Link,
}

/// A compiler's command line.
#[derive(Debug, Default)]
pub struct CommandLine {
    /// What goes to the compiler.
    pub args: Vec<OsString>,
    pub goal: Goal,
    /// Sources, objects, libraries, and flags that may name libraries.
    pub inputs: Vec<PathBuf>,
    /// `-v`.
    pub verbose: bool,
    /// `-###`.
    pub dry_run: bool,
    /// devicertl's own options.
    own: Vec<OsString>,
    /// How many arguments do not go to the compiler.
    taken_out: usize,
    offload_archs: Vec<String>,

    asks_linker: bool,
    output: Option<PathBuf>,
    relocatable: bool,
    stops_early: bool,
    target_debug: bool,
    debug_info: bool,
    full_device_debug_info: bool,
    cuda_path: Option<PathBuf>,
    rocm_path: Option<PathBuf>,
}

impl CommandLine {
    pub fn parse(args: Vec<OsString>) -> Result<Self> {
        let mut line = Self::default();
        line.read(words::expand_response_files(args.clone())?)?;
        // Response files exist to keep a command short, so they stay unless they had to be edited.
        let mut unexpanded = Self::default();
        if unexpanded.read(args).is_ok() && unexpanded.taken_out == line.taken_out {
            line.args = unexpanded.args;
        }
        line.goal = match (
            !line.inputs.is_empty() && !line.asks_linker,
            line.stops_early,
        ) {
            (false, _) => Goal::Query,
            (true, true) => Goal::Compile,
            (true, false) => Goal::Link,
        };
        Ok(line)
    }

    fn read(&mut self, args: Vec<OsString>) -> Result<()> {
        let given = args.len();
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy().into_owned();
            let takes_value = TAKES_VALUE.contains(&&*text) || text.starts_with("-X");
            let value =
                takes_value.then(|| args.next().with_context(|| format!("{text} needs a value")));
            let value = value.transpose()?;
            let name = text.split('=').next().unwrap_or_default();
            if ["--arch", "--heap-size"].contains(&name) || OWN_SWITCHES.contains(&&*text) {
                self.own.extend([arg].into_iter().chain(value));
            } else if let Some(path) = arg.as_bytes().strip_prefix(b"--cuda-path=") {
                self.cuda_path = Some(OsStr::from_bytes(path).into());
            } else if let Some(path) = arg.as_bytes().strip_prefix(b"--rocm-path=") {
                self.rocm_path = Some(OsStr::from_bytes(path).into());
            } else if !self.take_gpu_choice(&text, value.as_deref()) {
                self.note(&text)?;
                if let Some(joined) = arg.as_bytes().strip_prefix(b"-o") {
                    self.output =
                        Some(value.as_deref().unwrap_or(OsStr::from_bytes(joined)).into());
                }
                self.args.extend([arg].into_iter().chain(value));
            }
        }
        self.taken_out = given - self.args.len();
        Ok(())
    }

    /// Records the compiler's own ways to choose GPUs, which `--arch` must be able to replace.
    fn take_gpu_choice(&mut self, flag: &str, value: Option<&OsStr>) -> bool {
        let archs = match flag.split_once('=').unwrap_or((flag, "")) {
            ("--offload-arch", archs) => Some(archs),
            ("-Xopenmp-target", _) => {
                value.and_then(|value| value.to_str()?.strip_prefix("-march="))
            }
            // The architectures imply the triples.
            ("-fopenmp-targets" | "--offload-targets", triples) => {
                let is_gpu =
                    |triple: &str| triple.starts_with("nvptx") || triple.starts_with("amdgcn");
                return triples.split(',').all(is_gpu);
            }
            _ => None,
        };
        self.offload_archs.extend(archs.map(str::to_owned));
        archs.is_some()
    }

    /// Sees what an argument that goes to the compiler asks for.
    fn note(&mut self, text: &str) -> Result<()> {
        match text {
            "-fno-offload-lto" => bail!(
                "-fno-offload-lto would give each file its own copy of the runtime, and \
                 Fortran or multi-file device code could go wrong. Remove the flag"
            ),
            "--cuda-noopt-device-debug" => self.full_device_debug_info = true,
            "-g0" | "-ggdb0" => self.debug_info = false,
            // Build systems ask this way which linker the host has.
            "-Wl,--version" => self.asks_linker = true,
            "-r" => self.relocatable = true,
            "-v" => self.verbose = true,
            "-###" => self.dry_run = true,
            _ if text.starts_with("-fopenmp-target-debug") => self.target_debug = true,
            _ if asks_for_debug_info(text) => self.debug_info = true,
            _ if STOPS_EARLY.contains(&text) => self.stops_early = true,
            _ if is_input(text) => self.inputs.push(text.into()),
            _ => {}
        }

        Ok(())
    }

    /// The file that a link writes.
    pub fn output(&self) -> &Path {
        self.output.as_deref().unwrap_or("a.out".as_ref())
    }

    /// Adds `-o file`.
    pub fn set_output(&mut self, file: &Path) {
        self.args.extend(["-o".into(), file.into()]);
        self.output = Some(file.into());
    }

    pub fn links(&self) -> bool {
        self.goal == Goal::Link
    }

    /// Whether the user asks for debug information, but not at the price of unoptimised NVIDIA code.
    pub fn wants_device_lines_only(&self) -> bool {
        self.debug_info && !self.full_device_debug_info
    }

    /// devicertl's own options. Like any clap parser, this exits on `--help` or a bad value.
    pub fn options(&self, language: Language) -> BuildOptions {
        let name = match language {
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
        build.relocatable = self.relocatable;
        Ok(build)
    }
}

/// A file, or a flag that may name one to the linker: a link can consist of libraries alone.
fn is_input(arg: &str) -> bool {
    let for_linker = ["-l", "-Wl,", "-Xlinker"];
    arg == "-" || !arg.starts_with('-') || for_linker.iter().any(|flag| arg.starts_with(flag))
}

fn asks_for_debug_info(flag: &str) -> bool {
    let kind = flag
        .strip_prefix("-g")
        .map(|kind| kind.trim_end_matches(|c: char| c.is_ascii_digit()));
    matches!(
        kind,
        Some("" | "gdb" | "lldb" | "dwarf" | "dwarf-" | "mlt" | "line-tables-only")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> CommandLine {
        CommandLine::parse(line.split(' ').map(Into::into).collect()).unwrap()
    }

    #[test]
    fn the_goal_follows_from_inputs_and_flags() {
        for (line, goal) in [
            ("--version", Goal::Query),
            ("-print-file-name=libm.so -I include", Goal::Query),
            ("-Wl,--version -Wl,-z,relro", Goal::Query),
            ("-x c -E -", Goal::Compile),
            ("a.c -o -c", Goal::Link),
            ("a.o -Xlinker -E", Goal::Link),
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
