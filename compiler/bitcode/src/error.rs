//! What can stop a build.

/// What can stop a build.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `core` cannot be built for a GPU without its source.
    #[error(
        "the Rust standard library's source is missing from {0}; \
         run `rustup component add rust-src`, or scripts/setup"
    )]
    NoRustSource(String),
    /// The toolchain's LLVM is not one whose bitcode a supported clang reads.
    #[error(
        "the Rust toolchain at {0} does not carry LLVM {releases}, which clang needs to read its \
         bitcode; build with Rust 1.95 (`rustup toolchain install 1.95.0`)",
        releases = devicertl_abi::Release::choices()
    )]
    WrongRust(String),
    /// The crate did not compile.
    #[error("cargo could not build {package} for {triple}:\n{diagnostics}")]
    Compile {
        /// The crate.
        package: String,
        /// The GPU target.
        triple: String,
        /// What cargo printed.
        diagnostics: String,
    },
    /// The finished library needs a symbol that no GPU program has.
    #[error("the {0} library needs `{1}`, which nothing defines; is there a panic path?")]
    Undefined(String, String),
    /// The heap's size is out of range.
    #[error("a device heap of {0} bytes is out of range; choose from 1 MiB to 64 GiB")]
    HeapSize(u64),
    /// LLVM refused.
    #[error(transparent)]
    Llvm(#[from] devicertl_llvm::Error),
    /// A file or a program could not be used.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
