//! The ways to build a program.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use devicertl_toolchain::Arch;

use crate::case::Case;
use crate::program::{Driver, FOLDER, Language, Program};
use crate::tools::{DEVICERTL, output_of, plain_clang};

/// Every image that is linked with this runtime has this symbol.
const MARKER: &[u8] = b"__devicertl_version";

pub struct Variant {
    arch: Arch,
    driver: Driver,
    level: u8,
}

impl Variant {
    pub fn all(arch: &Arch, program: &Program) -> impl Iterator<Item = Self> {
        let least = match arch {
            Arch::Nvidia(_) => program.least_driver,
            _ => Driver::Command,
        };
        let drivers = [Driver::Command, Driver::Clang, Driver::ClangLto].into_iter();
        drivers.filter(move |&it| it >= least).flat_map(|driver| {
            [0, 2].map(|level| Self {
                arch: arch.clone(),
                driver,
                level,
            })
        })
    }

    /// Such as `tasks.virtual32.cc.O2`.
    pub fn name(&self, program: &Program) -> String {
        let driver = match self.driver {
            Driver::Command => "cc",
            Driver::Clang => "clang",
            Driver::ClangLto => "lto",
        };
        format!("{}.{}.{driver}.O{}", program.name, self.arch, self.level)
    }

    pub fn build(&self, program: &Program, folder: &Path) -> Result<Case> {
        let name = self.name(program);
        let executable = folder.join(&name);
        let mut compiler = match self.driver {
            Driver::Command => self.command(program),
            Driver::Clang => self.clang(program, folder, false)?,
            Driver::ClangLto => self.clang(program, folder, true)?,
        };
        compiler
            .current_dir(FOLDER)
            .arg(format!("-O{}", self.level))
            .args(&program.compiler_args)
            .args(["-Iinclude", "-lm", "-fuse-ld=lld", "-o"])
            .arg(&executable);
        let warnings = output_of(&mut compiler)?.stderr;
        let mut expectations = program.expectations.clone();
        // What a user of plain clang does on this warning. The command sets the size itself.
        let may_recurse = String::from_utf8_lossy(&warnings).contains("statically determined");
        if may_recurse && self.driver != Driver::Command {
            let stack = expectations.env.entry("LIBOMPTARGET_STACK_SIZE".into());
            stack.or_insert("8192".into());
        }
        let image = fs::read(&executable)?;
        ensure!(
            image.windows(MARKER.len()).any(|bytes| bytes == MARKER),
            "the program was linked with another device runtime"
        );
        Ok(Case {
            name,
            executable,
            on_hardware: !matches!(self.arch, Arch::Virtual(_)),
            expectations,
        })
    }

    fn command(&self, program: &Program) -> Command {
        let subcommand = match program.language {
            Language::C => "cc",
            Language::Cxx => "c++",
            Language::Fortran => "fc",
        };
        let mut command = Command::new(DEVICERTL);
        command
            .args([subcommand, "--arch", &self.arch.to_string()])
            .args(&program.command_options);
        command
    }

    fn clang(&self, program: &Program, folder: &Path, lto: bool) -> Result<Command> {
        let tool = match program.language {
            Language::Cxx => "clang++",
            _ => "clang",
        };
        let mut flags = Command::new(DEVICERTL);
        flags.args(["flags", "--arch", &self.arch.to_string()]);
        plain_clang(tool, &mut flags, lto, folder)
    }
}
