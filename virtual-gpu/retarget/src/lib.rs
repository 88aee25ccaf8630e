//! Turns linked GPU bitcode into an image for the virtual GPU.
//!
//! The code stays the compiler's own. Each vendor intrinsic becomes a call of the simulator,
//! team-shared variables become one block, and the host's back end compiles the result.

mod accesses;
mod check;
mod emit;
mod error;
mod flow;
mod formulas;
mod helpers;
mod host;
mod instrument;
mod intrinsics;

mod kernels;
mod limits;
mod maths;
mod narrow_pointers;
mod permutations;
mod shared;
mod symbols;

pub use check::{check_all, include_runtime, is_checked};
use devicertl_llvm::Module;
pub use devicertl_virtual_abi::Model;
pub use error::Error;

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

    permutations::generalise(&module);
    host::finish_gpu_passes(&module, model)?;
    let mut kernels = kernels::find(&module);
    kernels.extend(kernels::for_constructors(&module));
    let shared_bytes = limits::shared_bytes(&module, &kernels, model)?;
    host::adopt(&module, &machine);
    let variables = is_checked(&module)
        .then(|| check::instrument(&module, model))
        .transpose()?;
    let (shared_block, offsets) = shared::gather(&module);
    if model.is_lockstep() {
        narrow_pointers::store_low_halves(&module, shared_block);
    }
    if let Some(variables) = variables {
        check::export_variables(&module, &variables, &offsets);
    }
    intrinsics::refuse_the_undefined(&module)?;
    maths::map_to_host(&module)?;
    intrinsics::refuse_the_unknown(&module)?;
    instrument::module(&module, model);
    for (kernel, shared_bytes) in kernels.into_iter().zip(shared_bytes) {
        kernels::export(&module, kernel, shared_bytes);
    }
    module.run_passes("always-inline", None)?;
    module.verify()?;
    emit::image(&machine.object(&module)?, model)
}
