//! The kinds of library that are made from the runtime crate.

/// Which runtime to make from the crate's bitcode.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Build {
    /// No checks and no tracing.
    Release,
    /// With assertions and call tracing.
    Debug,
}

/// How often a program links the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Copies {
    One,
    /// clang makes a private copy for each source file, and the archive is linked as well.
    PerFile,
}
