//! A test program, and the directives in the comment that opens it.
//!
//! | directive | meaning |
//! |---|---|
//! | `with: FILE` | another source file |
//! | `compile: FLAGS` | flags for the compiler |
//! | `devicertl: OPTIONS` | options of the command, so plain clang does not build this program |
//! | `needs: lto` | it is not built without `-foffload-lto` |
//! | `needs: command` | it relies on the command or its pass, so plain clang does not build it |
//! | `needs: nvidia` | the compiler cannot build it for AMD, so there it shows as ignored |
//! | `env: NAME=VALUE` | an environment variable for every run |
//! | `prints: TEXT` | the passing run prints this too |
//! | `stops ARGUMENT: TEXT` | given this argument, the program prints this and fails |

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

/// What builds a program. Each can do all that those before it can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Driver {
    /// Plain clang, where each source file gets its own copy of the runtime.
    Clang,
    /// Plain clang with `-foffload-lto`.
    ClangLto,
    /// `devicertl cc`, `c++` or `fc`.
    Command,
}

#[derive(Clone)]
pub struct Program {
    pub name: String,
    pub language: Language,
    /// Sources and flags, with paths relative to [`FOLDER`].
    pub compiler_args: Vec<String>,
    pub command_options: Vec<String>,
    pub least_driver: Driver,
    pub builds_for_amd: bool,
    pub expectations: Expectations,
}

/// How to run a program, and what it must say. With no argument, it must also print `PASS`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Expectations {
    pub env: BTreeMap<String, String>,
    pub prints: Vec<String>,
    pub stops: BTreeMap<String, Vec<String>>,
}

impl Program {
    pub fn all() -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for entry in fs::read_dir(FOLDER)? {
            let path: PathBuf = entry?.path();
            if path.is_file() {
                programs.push(Self::read(&path).with_context(|| path.display().to_string())?);
            }
        }
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(programs)
    }

    fn read(path: &Path) -> Result<Self> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, language) = match file.split_once('.') {
            Some((name, "c")) => (name, Language::C),
            Some((name, "cpp")) => (name, Language::Cxx),
            Some((name, "f90")) => (name, Language::Fortran),
            _ => anyhow::bail!("a test program ends in .c, .cpp or .f90"),
        };
        let mut program = Self {
            name: name.into(),
            language,
            compiler_args: vec![file.to_string()],
            command_options: Vec::new(),
            least_driver: match language {
                Language::Fortran => Driver::Command,
                _ => Driver::Clang,
            },
            builds_for_amd: true,
            expectations: Expectations::default(),
        };
        let source = fs::read_to_string(path)?;
        let comment = source
            .lines()
            .map_while(|line| line.strip_prefix("// ").or(line.strip_prefix("! ")));
        for (key, value) in comment.filter_map(|line| line.split_once(": ")) {
            program.apply(key, value)?;
        }
        Ok(program)
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<()> {
        let words = value.split_whitespace().map(String::from);
        let Expectations { env, prints, stops } = &mut self.expectations;
        match key.split(' ').collect::<Vec<_>>()[..] {
            ["with" | "compile"] => self.compiler_args.extend(words),
            ["devicertl"] => {
                self.command_options.extend(words);
                self.least_driver = Driver::Command;
            }
            ["needs"] if value == "command" => self.least_driver = Driver::Command,
            ["needs"] if value == "nvidia" => self.builds_for_amd = false,
            ["needs"] if value == "lto" => self.least_driver = Driver::ClangLto,
            ["env"] => {
                let (name, value) = value.split_once('=').context("env takes NAME=VALUE")?;
                env.insert(name.into(), value.into());
            }
            ["prints"] => prints.push(value.into()),
            ["stops", argument] => stops.entry(argument.into()).or_default().push(value.into()),
            [word] => anyhow::bail!("unknown directive `{word}`"),
            _ => {} // prose
        }
        Ok(())
    }
}
