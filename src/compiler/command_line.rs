//! Reads a compiler's command line: takes out devicertl's options, and sees what the rest asks for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, FromArgMatches};

use super::{Language, words};
use crate::build::Build;
use crate::options::BuildOptions;

/// The compiler's flags whose value is the next argument, which is then no flag and no input.
const TAKES_VALUE: &[&str] = &[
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
    /// `-v`.
    pub verbose: bool,
    /// `-###`.
    pub dry_run: bool,
    /// devicertl's own options.
    own: Vec<OsString>,
    offload_archs: Vec<String>,
    has_input: bool,
    stops_early: bool,
    target_debug: bool,
    debug_info: bool,
    full_device_debug_info: bool,
    cuda_path: Option<PathBuf>,
}

impl CommandLine {
    pub fn parse(args: Vec<OsString>) -> Result<Self> {
        let mut line = Self::default();
        line.read(words::expand_response_files(args.clone())?)?;
        // Response files exist to keep a command short, so they stay unless they had to be edited.
        let edited = line.own.len() + line.offload_archs.len();
        let mut unexpanded = Self::default();
        if unexpanded.read(args).is_ok()
            && unexpanded.own.len() + unexpanded.offload_archs.len() == edited
        {
            line.args = unexpanded.args;
        }
        line.goal = match (line.has_input, line.stops_early) {
            (false, _) => Goal::Query,
            (true, true) => Goal::Compile,
            (true, false) => Goal::Link,
        };
        Ok(line)
    }

    fn read(&mut self, args: Vec<OsString>) -> Result<()> {
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            let (name, value) = match text.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (&*text, None),
            };
            self.has_input |= is_input(&text);
            match (name, value) {
                ("--arch" | "--heap-size", None) => {
                    self.own.push(arg);
                    self.own.extend(args.next());
                    continue;
                }
                ("--arch" | "--heap-size", Some(_))
                | ("--debug" | "--no-pass" | "--help", None) => {
                    self.own.push(arg);
                    continue;
                }
                ("--offload-arch", Some(list)) => {
                    self.offload_archs.push(list.into());
                    continue;
                }
                ("-fno-offload-lto", None) => bail!(
                    "-fno-offload-lto would give each file its own copy of the runtime, and \
                     Fortran or multi-file device code could go wrong. Remove the flag"
                ),
                ("-fopenmp-target-debug", _) => self.target_debug = true,
                ("--cuda-path", Some(_)) => {
                    let path = &arg.as_bytes()[name.len() + 1..];
                    self.cuda_path = Some(OsStr::from_bytes(path).into());
                }
                ("--cuda-noopt-device-debug", None) => self.full_device_debug_info = true,
                ("-g0" | "-ggdb0", None) => self.debug_info = false,
                _ if asks_for_debug_info(name) => self.debug_info = true,
                ("-v", None) => self.verbose = true,
                ("-###", None) => self.dry_run = true,
                (_, None) if STOPS_EARLY.contains(&name) => self.stops_early = true,
                (_, None) if TAKES_VALUE.contains(&name) || name.starts_with("-X") => {
                    let value = args
                        .next()
                        .with_context(|| format!("{name} needs a value"))?;
                    self.args.extend([arg, value]);
                    continue;
                }

                _ => {}
            }
            self.args.push(arg);
        }
        Ok(())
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
        if options.arch.is_none() && !self.offload_archs.is_empty() {
            options.arch = Some(self.offload_archs.join(","));
        }
        options.debug |= self.target_debug;
        let mut build = Build::new(options)?;
        build.cuda_path.clone_from(&self.cuda_path);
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
