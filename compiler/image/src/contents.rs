//! The kernels in an image, and the runtime that it was linked with.

use std::fmt;

use devicertl_abi::environment::{self, KernelEnvironment};
use devicertl_abi::symbols::DEVICE_ENVIRONMENT;
use devicertl_virtual_abi::Model;
use object::read::elf::FileHeader;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, elf};
use serde::Serialize;

use crate::resources::{self, Elf};
use crate::{Error, Image, Resources};

/// The variable that holds devicertl's version, as text, in every image linked with it.
pub const VERSION_SYMBOL: &str = "__devicertl_version";

/// What a linked image holds.
#[derive(Debug)]
pub struct Contents {
    /// The device runtime.
    pub runtime: Runtime,
    /// The kernels, by name.
    pub kernels: Vec<Kernel>,
}

/// The device runtime that an image was linked with.
#[derive(Debug, PartialEq, Eq)]
pub enum Runtime {
    /// Ours, of this version.
    Devicertl(String),
    /// Another OpenMP device runtime, such as LLVM's own.
    Other,
    /// No OpenMP device runtime.
    None,
}

/// One kernel.
#[derive(Debug, Serialize)]
pub struct Kernel {
    /// Its symbol.
    pub name: String,
    /// How its threads start.
    pub mode: Mode,
    /// What it takes of a GPU.
    #[serde(flatten)]
    pub resources: Resources,
}

/// How a kernel's threads start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub enum Mode {
    /// Without OpenMP's start-up, as Rust kernels do.
    Bare,
    /// One thread runs the code, and the others wait for parallel regions.
    Generic,
    /// Every thread runs the code.
    Spmd,
    /// Written as generic, and made SPMD by the compiler.
    GenericSpmd,
    /// SPMD, with one loop iteration for each thread.
    SpmdNoLoop,
}

impl Image<'_> {
    /// What the image holds, unless it is still to be linked.
    pub fn contents(&self) -> Result<Option<Contents>, Error> {
        if !self.code.starts_with(&elf::ELFMAG) {
            return Ok(None);
        }
        let elf = Elf::parse(self.code)?;
        if elf.elf_header().e_type(LittleEndian) == elf::ET_REL {
            return Ok(None);
        }
        let mut found = match elf.elf_header().e_machine(LittleEndian) {
            _ if Model::of_image(self.code).is_some() => resources::of_virtual(&elf),
            elf::EM_CUDA => resources::of_nvidia(&elf)?,
            elf::EM_AMDGPU => resources::of_amd(&elf)?,
            // An image for a CPU has functions, not kernels.
            _ => Vec::new(),
        };
        found.sort_by(|a, b| a.0.cmp(&b.0));
        let kernels = found.into_iter().map(|(name, resources)| Kernel {
            mode: mode(&elf, &name),
            name,
            resources,
        });
        Ok(Some(Contents {
            runtime: runtime(&elf),
            kernels: kernels.collect(),
        }))
    }
}

fn runtime(elf: &Elf) -> Runtime {
    match variable(elf, VERSION_SYMBOL) {
        Some(version) => Runtime::Devicertl(
            String::from_utf8_lossy(version)
                .trim_end_matches('\0')
                .into(),
        ),
        None if elf.symbol_by_name(DEVICE_ENVIRONMENT).is_some() => Runtime::Other,
        None => Runtime::None,
    }
}

fn mode(elf: &Elf, kernel: &str) -> Mode {
    let environment = variable(elf, &format!("{kernel}{}", KernelEnvironment::SUFFIX));
    let mode = environment.and_then(|bytes| bytes.get(KernelEnvironment::MODE_OFFSET));
    match mode.copied().map(environment::Mode) {
        Some(environment::Mode::GENERIC) => Mode::Generic,
        Some(environment::Mode::SPMD) => Mode::Spmd,
        Some(environment::Mode::GENERIC_SPMD) => Mode::GenericSpmd,
        Some(environment::Mode::SPMD_NO_LOOP) => Mode::SpmdNoLoop,
        _ => Mode::Bare,
    }
}

/// The initial contents of a variable.
fn variable<'a>(elf: &Elf<'a>, name: &str) -> Option<&'a [u8]> {
    let mut symbols = elf.dynamic_symbols().chain(elf.symbols());
    let symbol = symbols.find(|symbol| symbol.name() == Ok(name))?;
    let section = elf.section_by_index(symbol.section_index()?).ok()?;
    section.data_range(symbol.address(), symbol.size()).ok()?
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Bare => "bare",
            Self::Generic => "generic",
            Self::Spmd => "spmd",
            Self::GenericSpmd => "generic-spmd",
            Self::SpmdNoLoop => "spmd-no-loop",
        })
    }
}

impl From<Mode> for String {
    fn from(mode: Mode) -> Self {
        mode.to_string()
    }
}
