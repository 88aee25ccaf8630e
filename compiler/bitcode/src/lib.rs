//! From a `no_std` Rust crate to bitcode that clang can link into GPU kernels.
//!
//! [`Rustc::compile`] gives unoptimised bitcode, [`finish`] adds what rustc cannot say, and
//! [`runtime_files`] turns the runtime crate's bitcode into the libraries that users link.
//! [`libs_members`] makes the C, C++ and Fortran libraries that their archives also hold.

mod error;
mod finish;
mod heap;
mod host_call;
mod launch_library;
mod libs;
mod package;
mod runtime;
mod rustc;
mod target;

pub use error::Error;
pub use finish::{DYNAMIC_SHARED, finish, optimise};
pub use heap::{DEFAULT_HEAP_BYTES, MAX_HEAP_BYTES, MIN_HEAP_BYTES, heap_module};
pub use launch_library::launch_library;
pub use libs::{Members, libs_members};
pub use package::{release_folder, runtime_files};
pub use runtime::Build;
pub use rustc::{Rustc, shared_target_dir};
pub use target::Target;
