//! The GPU images inside a program: their container, their kernels, and the GPUs that they fit.
//!
//! OpenMP programs and Rust programs keep their images in the same container, LLVM's offload
//! binary, so one reader serves both.

mod container;
mod contents;
mod error;
mod fit;
mod image;
mod resources;

use devicertl_abi::symbols::OFFLOADING_SECTION;
use object::{Object, ObjectSection};

pub use container::{pack, unpack};
pub use contents::{Contents, Kernel, Mode, Runtime, VERSION_SYMBOL};
pub use error::Error;
pub use fit::{best_fit, fits};
pub use image::Image;
pub use resources::Resources;

/// Where clang's link step, and `include_kernels!`, put a program's images.
const SECTIONS: [&str; 2] = [OFFLOADING_SECTION, ".devicertl.images"];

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
