//! What can be missing or wrong, and how to fix it.

use std::path::PathBuf;

use devicertl_abi::Release;

use crate::gpu_names::{AMD, NVIDIA};

/// A tool that is missing or unfit, or an architecture that cannot be built for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its documentation")]
pub enum Error {
    #[error(
        "clang {} was not found {place}. Install it (`apt install clang-{}`, or `devicertl setup`), \
         or set DEVICERTL_LLVM to the folder that holds its bin/clang",
        Release::choices(),
        Release::DEFAULT
    )]
    NoClang { place: String },

    #[error(
        "{clang} is version {major}, and {}. Install clang {default} (`apt install \
         clang-{default}`, or `devicertl setup`), or set DEVICERTL_LLVM to the folder \
         that holds its bin/clang",
        if *major < Release::DEFAULT.major() {
            format!("cannot read the runtime's LLVM {} bitcode", Release::DEFAULT)
        } else {
            format!("the runtime implements the device interface of LLVM {}", Release::choices())
        },
        default = Release::DEFAULT
    )]
    WrongClang { clang: PathBuf, major: u32 },

    #[error("{path} is missing. Install it (`apt install {package}`, or `devicertl setup`)")]
    LlvmIncomplete { path: PathBuf, package: String },

    #[error(
        "NVIDIA GPUs need the CUDA tools (ptxas, nvlink and libdevice), and none were found. \
         Install them with `devicertl setup`, or set CUDA_PATH to a CUDA toolkit. \
         `--arch virtual32` needs none"
    )]
    NoCuda,

    #[error(
        "the CUDA tool {path} is missing. Install a whole CUDA toolkit there, set CUDA_PATH to \
         one, or run `devicertl setup`"
    )]
    CudaIncomplete { path: PathBuf },

    #[error(
        "{ptxas} does not know {arch}. Set CUDA_PATH to a toolkit that does: CUDA 12 has sm_70 and \
         sm_72, and the newest GPUs need CUDA 13"
    )]
    CudaLacksArch { ptxas: PathBuf, arch: String },

    #[error(
        "unknown architecture `{name}`. Give --arch one or more of these, separated by commas:\n  \
         this machine's GPUs: native\n  \
         no GPU needed: virtual32 virtual64 virtual32-amd\n  NVIDIA: {}\n  AMD: {}",
        NVIDIA.join(" "),
        AMD.join(" ")
    )]
    UnknownArch { name: String },

    #[error(
        "`{name}` cannot share a program with another architecture, because the virtual GPU \
         stands in for the driver. Build once for each"
    )]
    VirtualNotAlone { name: String },

    #[error(
        "`--arch native` found no supported GPU here (`devicertl doctor` checks the driver). \
         Name the GPU to build for, as in `--arch sm_90`, or use `--arch virtual32`"
    )]
    NoGpu,
}
