//! Builds and runs the programs beside this file.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use devicertl_toolchain::Llvm;
use tempfile::TempDir;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/virtual_gpu/programs");

pub const ARCHS: [&str; 3] = ["virtual32", "virtual64", "virtual32-amd"];

/// How a command ended, and all that it wrote.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub code: Option<i32>,
    pub text: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        Self {
            code: status.code(),
            text: String::from_utf8_lossy(&[stdout, stderr].concat()).into(),
        }
    }

    #[track_caller]
    pub fn assert(&self, code: i32, texts: &[&str]) {
        for text in texts {
            assert!(
                self.text.contains(text),
                "`{text}` is not in:\n{}",
                self.text
            );
        }
        assert_eq!(self.code, Some(code), "{}", self.text);
    }
}

pub struct Program(TempDir);

impl Program {
    /// The compiler's outcome, and the program if it made one.
    pub fn try_build(file: &str, arch: &str, flags: &[&str]) -> (Outcome, Self) {
        let program = Self(TempDir::new().unwrap());
        let subcommand = match file.rsplit_once('.') {
            Some((_, "cpp")) => "c++",
            Some((_, "f90")) => "fc",
            _ => "cc",
        };
        let mut compiler = Command::new(env!("CARGO_BIN_EXE_devicertl"));
        compiler
            .current_dir(FOLDER)
            .args([subcommand, "--arch", arch, file])
            .args(flags)
            .args(["-lm", "-fuse-ld=lld", "-o"])
            .arg(program.path());
        (Outcome::of(&mut compiler), program)
    }

    pub fn build(file: &str, arch: &str, flags: &[&str]) -> Self {
        let (outcome, program) = Self::try_build(file, arch, flags);
        outcome.assert(0, &[]);
        program
    }

    /// Builds with plain clang, whose linker is given the runtime and no plugin.
    pub fn link_without_the_pass(file: &str, arch: &str) -> Self {
        let program = Self(TempDir::new().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_devicertl"));
        let flags = Outcome::of(command.args(["flags", "--arch", arch])).text;
        let mut flags = shlex::split(&flags).unwrap();
        let is_plugin = |flag: &String| flag.starts_with("--load-pass-plugin");
        let at = flags.iter().position(is_plugin).unwrap();
        flags.drain(at - 1..=at);
        let mut clang = Command::new(Llvm::find().unwrap().tool("clang").unwrap());
        clang.current_dir(FOLDER).args(flags);
        Outcome::of(clang.args([file, "-O1", "-o"]).arg(program.path())).assert(0, &[]);
        program
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("program")
    }

    /// Runs it with this `DEVICERTL_SEED`; an empty one is no seed.
    pub fn run(&self, seed: &str, arguments: &[&str]) -> Outcome {
        self.run_with(&[("DEVICERTL_SEED", seed)], arguments)
    }

    pub fn run_with(&self, environment: &[(&str, &str)], arguments: &[&str]) -> Outcome {
        let mut command = Command::new("timeout");
        command
            .args(["--signal=KILL", "120"])
            .arg(self.path())
            .args(arguments);
        Outcome::of(
            command
                .env("OMP_TARGET_OFFLOAD", "mandatory")
                .envs(environment.iter().copied()),
        )
    }
}

/// Such as `faults.c:12`: the line of `file` that ends with this comment.
pub fn line_of(file: &str, comment: &str) -> String {
    let source = fs::read_to_string(format!("{FOLDER}/{file}")).unwrap();
    let index = source
        .lines()
        .position(|line| line.ends_with(&format!("// {comment}")));
    format!("{file}:{}", index.unwrap() + 1)
}
