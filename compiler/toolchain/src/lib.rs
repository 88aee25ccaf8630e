//! Finds and checks the tools that devicertl builds with, and names GPU architectures.
//!
//! A search that succeeds only looks at files, so a compiler wrapper can afford it on every call.
//! Every [`Error`] names its cause and the fix.

mod arch;
mod bundle;
mod error;
mod gpu_names;
mod libomp;
mod llvm;
mod paths;
mod vendor_tools;

pub use arch::{Arch, Vendor, VirtualGpu, installed_gpus};
pub use bundle::start_bundle;
pub use devicertl_abi::Release;
pub use error::Error;
pub use libomp::{libomp_is_current, newer_libomp};
pub use llvm::Llvm;
pub use paths::{path_from_env, tools_prefix};
pub use vendor_tools::{Cuda, rocm_bitcode};
