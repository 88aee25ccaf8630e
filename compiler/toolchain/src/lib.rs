//! Finds and checks the tools that devicertl builds with, and names GPU architectures.
//!
//! A search that succeeds only looks at files, so a compiler wrapper can afford it on every call.
//! Every [`Error`] names its cause and the fix.

mod arch;
mod error;
mod libomp;
mod llvm;
mod vendor_tools;

use std::env;
use std::path::PathBuf;

pub use arch::{Arch, Vendor, VirtualGpu, installed_gpus};
pub use error::Error;
pub use libomp::{libomp_is_current, newer_libomp};
pub use llvm::{LLVM_MAJOR, Llvm};
pub use vendor_tools::{Cuda, rocm_bitcode};

/// The folder that `scripts/setup` fills with what the system's packages lack:
/// `DEVICERTL_TOOLS`, or `/opt/devicertl`.
pub fn tools_prefix() -> PathBuf {
    path_from_env("DEVICERTL_TOOLS").unwrap_or_else(|| "/opt/devicertl".into())
}

/// The path in an environment variable, made absolute. An empty variable counts as unset.
pub fn path_from_env(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}
