//! The GPU images inside a program: their container, their kernels, and the GPUs that they fit.
//!
//! OpenMP programs and Rust programs keep their images in the same container, LLVM's offload
//! binary, so one reader serves both.

mod container;
mod contents;
mod fit;
mod resources;

use std::collections::BTreeMap;

use devicertl_virtual_abi::Model;
use object::{Object, ObjectSection};

pub use container::{pack, unpack};
pub use contents::{Contents, Kernel, Mode, Runtime, VERSION_SYMBOL};
pub use fit::{best_fit, fits};
pub use resources::Resources;

/// Where clang's link step, and `include_kernels!`, put a program's images.
const SECTIONS: [&str; 2] = [".llvm.offloading", ".devicertl.images"];

/// Why a file's images cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is some other kind of file.
    #[error("it is not a program, shared library or object file in ELF format")]
    NotElf,
    /// It starts well, but does not hold what its headers promise.
    #[error("it is truncated or damaged ({0})")]
    Damaged(String),
    /// Its container is from another release of LLVM.
    #[error("its GPU images are packed in format {0}, and LLVM 22's is format 1")]
    Format(u32),
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// Device code for one architecture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// `triple`, `arch`, and whatever else its producer noted.
    pub properties: BTreeMap<&'a str, &'a str>,
    /// What the driver loads, or bitcode that is not yet linked.
    pub code: &'a [u8],
}

impl<'a> Image<'a> {
    /// The architecture, as `--arch` spells it.
    pub fn arch(&self) -> &'a str {
        // To libomptarget, an image for the virtual GPU claims to be NVIDIA's.
        let stated = self.properties.get("arch").copied().unwrap_or("unknown");
        Model::of_image(self.code).map_or(stated, |model| model.name())
    }

    /// Whether the code is LLVM bitcode.
    pub fn is_bitcode(&self) -> bool {
        self.code.starts_with(b"BC\xc0\xde")
    }
}

/// The images in an executable, a shared library or an object file.
pub fn in_program(file: &[u8]) -> Result<Vec<Image<'_>>, Error> {
    if !file.starts_with(&object::elf::ELFMAG) {
        return Err(Error::NotElf);
    }
    let mut images = Vec::new();
    for section in object::File::parse(file)?.sections() {
        if SECTIONS.contains(&section.name()?) {
            images.extend(unpack(section.data()?)?);
        }
    }
    Ok(images)
}
