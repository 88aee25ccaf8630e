//! Why bitcode cannot become an image.

use devicertl_virtual_abi::Model;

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
    /// A kernel's team-shared variables are too large.
    #[error(
"the kernel {kernel} has {bytes} bytes of team-shared variables, and the GPU that {model} \
 stands for allows {}. Make them smaller, or put some in device memory",
model.max_static_shared_bytes()
)]
    SharedMemory {
        /// The kernel's symbol.
        kernel: String,
        /// What its variables take.
        bytes: u64,
        /// The virtual GPU that was asked for.
        model: Model,
    },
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
