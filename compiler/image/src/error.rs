//! What can be wrong with a file.

use devicertl_abi::Release;

/// Why a file's images cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is some other kind of file.
    #[error("it is not a program, shared library or object file in ELF format")]
    NotElf,
    /// It starts well, but does not hold what its headers promise.
    #[error("it is truncated or damaged ({0})")]
    Damaged(String),
    /// Its container is from another release of LLVM.
    #[error("its GPU images are packed in format {0}, which is not that of LLVM {releases}", releases = Release::choices())]
    Format(u32),
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
