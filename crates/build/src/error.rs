//! What can stop a build.

use std::fmt;
use std::path::PathBuf;

/// Why kernels could not be built. Both its forms are the message, so `main` can return it.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<dyn std::error::Error + Send + Sync>);

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

macro_rules! causes {
    ($($cause:ty),*) => {$(
        #[doc(hidden)]
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self(cause.into())
            }
        }
    )*};
}

causes!(
    Problem,
    std::io::Error,
    devicertl_bitcode::Error,
    devicertl_llvm::Error,
    devicertl_retarget::Error,
    devicertl_toolchain::Error
);

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("`devicertl_build::kernels` is for a build script: OUT_DIR is not set")]
    NotInBuildScript,

    #[error("cannot read {} ({reason}). Name the folder of a library crate", path.display())]
    Manifest { path: PathBuf, reason: String },

    #[error("the crate in {} has no `#[kernel]` function, or only generic ones that no `instantiate!` lists", .0.display())]
    NoKernels(PathBuf),

    #[error("the kernels call `{0}`, which nothing defines for a GPU. Define it in Rust")]
    Undefined(String),

    #[error(
        "the kernels call maths functions, and AMD's device libraries are not installed. Install \
         them with `devicertl setup`, or set ROCM_PATH"
    )]
    NoRocm,

    #[error("DEVICERTL_KERNELS is `{0}`, but must be `release`, `debug` or `check`")]
    UnknownProfile(String),

    #[error("{tool} failed:\n{output}")]
    Tool { tool: String, output: String },
}
