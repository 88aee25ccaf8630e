//! A test program, and the directives in the comment that opens it.
//!
//! | directive | meaning |
//! |---|---|
//! | `with: FILE` | another source file |
//! | `library: FILE FLAGS` | a shared library to build first, and link with |
//! | `compile: FLAGS` | flags for the compiler |
//! | `devicertl: OPTIONS` | options of the command, such as `--debug` |
//! | `also: TEXT` | the builds whose names have this, such as `cc.O2g`, are made without `--full` too: on one virtual GPU, unless it names another |
//! | `only: KIND` | it is about `nvidia`, `amd`, `hardware` or `virtual` GPUs alone |
//! | `needs: lto` | it is not built without `-foffload-lto` |
//! | `needs: optimisations` | it checks what the pass chooses, or has too many kernels to link without `isolate`, so it is not built with `--no-pass` |
//! | `needs: command` | plain clang does not build it |
//! | `needs: nvidia` | the compiler cannot build it for AMD, so there the build must fail |
//! | `needs: locks-across-teams` | it relies on more than OpenMP promises, which `--check` reports |
//! | `needs: address-dependencies` | its regions share the scratch pool, whose order the checker cannot see, so the runtime is not checked |
//! | `needs: llvm-23` | an older clang does not build it, so there it is reported as ignored |
//! | `unchecked: REASON` | it is not built with `--check` |
//! | `refused: TEXT` | the build must fail, and say this |
//! | `env: NAME=VALUE` | an environment variable for every run |
//! | `prints: TEXT` | the passing run prints this too |
//! | `stops ARGUMENT: TEXT` | given this argument, the program prints this and fails |
//! | `without-lto: TEXT` | without LTO, it may print this and fail instead of passing |

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use devicertl_toolchain::Vendor;
use serde::{Deserialize, Serialize};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

/// What a program asks of the way in which it is built.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub lto: bool,
    pub optimisations: bool,
    pub command: bool,
    pub nvidia: bool,
    pub locks_across_teams: bool,
    pub address_dependencies: bool,
    pub llvm_23: bool,
}

#[derive(Clone)]
pub struct Program {
    pub name: String,
    pub language: Language,
    /// The main source file. All paths are relative to [`FOLDER`].
    pub file: String,
    pub other_sources: Vec<String>,
    /// The sources and flags of each shared library.
    pub libraries: Vec<Vec<String>>,
    pub compiler_flags: Vec<String>,
    pub command_options: Vec<String>,
    pub also: Vec<String>,
    pub only_vendor: Option<Vendor>,
    pub only_hardware: Option<bool>,
    pub needs: Needs,
    pub is_unchecked: bool,
    pub refusals: Vec<String>,
    pub limit_without_lto: Option<String>,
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

    /// Whether one call of the command builds it for real GPUs of both vendors.
    #[allow(dead_code, reason = "tests/compiled uses it")]
    pub fn links_alone_for_every_gpu(&self) -> bool {
        let is_limited = self.only_vendor.is_some() || self.only_hardware == Some(false);
        !is_limited
            && !self.needs.nvidia
            && !self.needs.llvm_23
            && self.refusals.is_empty()
            && self.libraries.is_empty()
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
            file: file.to_string(),
            other_sources: Vec::new(),
            libraries: Vec::new(),
            compiler_flags: Vec::new(),
            command_options: Vec::new(),
            also: Vec::new(),
            only_vendor: None,
            only_hardware: None,
            needs: Needs {
                command: language == Language::Fortran,
                ..Needs::default()
            },
            is_unchecked: false,
            refusals: Vec::new(),
            limit_without_lto: None,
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
            ["with"] => self.other_sources.extend(words),
            ["library"] => self.libraries.push(words.collect()),
            ["compile"] => self.compiler_flags.extend(words),
            ["devicertl"] => self.command_options.extend(words),
            ["also"] => self.also.extend(words),
            ["only"] if value == "nvidia" => self.only_vendor = Some(Vendor::Nvidia),
            ["only"] if value == "amd" => self.only_vendor = Some(Vendor::Amd),
            ["only"] if value == "hardware" => self.only_hardware = Some(true),
            ["only"] if value == "virtual" => self.only_hardware = Some(false),
            ["needs"] if value == "lto" => self.needs.lto = true,
            ["needs"] if value == "optimisations" => self.needs.optimisations = true,
            ["needs"] if value == "command" => self.needs.command = true,
            ["needs"] if value == "nvidia" => self.needs.nvidia = true,
            ["needs"] if value == "locks-across-teams" => self.needs.locks_across_teams = true,
            ["needs"] if value == "address-dependencies" => self.needs.address_dependencies = true,
            ["needs"] if value == "llvm-23" => self.needs.llvm_23 = true,
            ["unchecked"] => self.is_unchecked = true,
            ["refused"] => self.refusals.push(value.into()),
            ["without-lto"] => self.limit_without_lto = Some(value.into()),
            ["env"] => {
                let (name, value) = value.split_once('=').context("env takes NAME=VALUE")?;
                env.insert(name.into(), value.into());
            }
            ["prints"] => prints.push(value.into()),
            ["stops", argument] => stops.entry(argument.into()).or_default().push(value.into()),
            [word] => anyhow::bail!("unknown directive `{word}: {value}`"),
            _ => {} // prose
        }
        Ok(())
    }
}
