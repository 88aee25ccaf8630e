//! Turns linked GPU bitcode into an image for the virtual GPU.
//!
//! The code stays the compiler's own. Each vendor intrinsic becomes a call of the simulator,
//! team-shared variables become one block, and the host's back end compiles the result.

mod accesses;
mod emit;
mod flow;
mod formulas;
mod helpers;
mod host;
mod instrument;
mod intrinsics;

mod kernels;
mod maths;
mod shared;
mod symbols;

use devicertl_llvm::Module;
pub use devicertl_virtual_abi::Model;

/// Why bitcode cannot become an image.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The code uses these things, which the simulator lacks.
    #[error(
        "the virtual GPU does not model:\n  {}\nUse a portable form, or build for a real GPU",
        .0.join("\n  ")
    )]
    NotModelled(Vec<String>),
    /// Nothing defines these symbols.
    #[error(
        "undefined in device code:\n  {}\nDefine each for the device (`declare target`), and link \
         the file that does",
        .0.join("\n  ")
    )]
    Undefined(Vec<String>),
    /// The bitcode is another vendor's.
    #[error("{model} cannot run code for the target `{triple}`")]
    WrongTarget {
        /// The virtual GPU that was asked for.
        model: Model,
        /// The bitcode's target.
        triple: String,
    },
    /// This machine cannot run the simulator.
    #[error("the virtual GPU needs an x86-64 host")]
    WrongHost,
    /// The host's linker is missing or failed.
    #[error("cannot link the virtual GPU's image with `ld` (from binutils): {0}")]
    Linker(#[from] std::io::Error),
    /// LLVM failed.
    #[error(transparent)]
    Llvm(#[from] devicertl_llvm::Error),
}

/// Makes an image for `model` from device code that is already linked and optimised.
///
/// AMDGPU code must still have its team-shared variables: LLVM's `amdgpu-lower-module-lds` must not
/// have run on it.
pub fn retarget(module: Module, model: Model) -> Result<Vec<u8>, Error> {
    if !cfg!(target_arch = "x86_64") {
        return Err(Error::WrongHost);
    }
    let triple = module.triple();
    let vendor = if model.is_lockstep() {
        "amdgcn"
    } else {
        "nvptx64"
    };
    if !triple.starts_with(vendor) {
        return Err(Error::WrongTarget { model, triple });
    }
    let machine = host::machine(&kernels::find(&module))?;

    host::finish_gpu_passes(&module, model)?;
    let mut kernels = kernels::find(&module);
    kernels.extend(kernels::for_constructors(&module));
    host::adopt(&module, &machine);
    shared::gather(&module);
    maths::map_to_host(&module)?;
    intrinsics::refuse_the_unknown(&module)?;
    instrument::module(&module, model);
    for kernel in kernels {
        kernels::export(&module, kernel);
    }
    module.run_passes("always-inline", None)?;
    module.verify()?;
    emit::image(&machine.object(&module)?, model)
}
