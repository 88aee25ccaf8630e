//! The link step of every route.
//!
//! The compiler is pointed (`-B`) at a folder in which `clang-linker-wrapper` is a symbolic link to
//! this command. Flags alone therefore get the checks here, and build for the virtual GPU, under
//! any build system. The step also sees the linker's own arguments, so it need not parse clang's.

mod defaults;
mod device_code;
mod hook;
mod inputs;
mod kernels;
mod launch;
mod prologues;
mod ptx;
mod release;
mod search_order;
mod undefined;
mod virtual_gpu;
pub mod whole_program;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::job::{Job, LINKER_WRAPPER};
use super::words;
use crate::build::scratch_folder;
pub use defaults::libomp_flags;
use hook::Caller;
pub use hook::{folder, install};
pub use undefined::NO_AMD_MATHS;
pub use virtual_gpu::UNOPTIMISED;

/// Does the link. `started_as` is the path of the symbolic link to this command.
pub fn execute(started_as: &Path, args: Vec<OsString>) -> Result<ExitCode> {
    let Caller { llvm, is_flang } = Caller::find()?;
    let gpu = hook::virtual_gpu(started_as);
    let mut link = Job::new(
        llvm.tool(LINKER_WRAPPER)?,
        words::expand_response_files(args)?,
    );
    // The Debian package brings CUDA's and HIP's links here too.
    if gpu.is_none() && !link.has("-lomptarget") {
        link.run()?;
        return Ok(ExitCode::SUCCESS);
    }
    crate::libraries::check_readable_by(llvm.release())?;
    let lto = link
        .joined_values("--device-compiler=")
        .filter_map(|flag| Some(flag.to_str()?.split_once("-flto=")?.1));
    ensure!(
        lto.last() != Some("thin"),
        "ThinLTO cannot bring the runtime into kernels. Compile and link without -foffload-lto=thin"
    );
    let objects = inputs::Inputs::of(&link, gpu);
    objects.check(llvm.release(), is_flang)?;

    if let Some(libraries) = hook::libraries(started_as) {
        defaults::complete(&llvm, &mut link, &libraries)?;
    }
    launch::add(&mut link);
    release::choose_runtime(&mut link, llvm.release());
    search_order::put_runtime_last(&mut link);
    let scratch = scratch_folder()?;
    if gpu.is_none() {
        whole_program::arrange(&mut link, scratch.path())?;
    }
    let outcome = match gpu {
        Some(gpu) => {
            virtual_gpu::adapt_link(gpu, &llvm, &mut link, scratch.path()).and_then(|()| link.run())
        }
        None => link.run().map_err(|failure| {
            undefined::find(&llvm, &link, &objects, scratch.path()).unwrap_or(failure)
        }),
    };
    outcome.inspect_err(|_| objects.note_other_gpus())?;
    kernels::check(&link, &objects)?;
    Ok(ExitCode::SUCCESS)
}
