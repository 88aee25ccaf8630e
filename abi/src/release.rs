//! The releases of LLVM that devicertl works with.

use core::fmt;

/// A release of LLVM. It prints as its major version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Release {
    /// LLVM 22.
    Llvm22 = 22,
    /// LLVM 23.
    Llvm23 = 23,
}

impl Release {
    /// Each release, oldest first.
    pub const ALL: [Self; 2] = [Self::Llvm22, Self::Llvm23];
    /// The choice where several are installed.
    pub const DEFAULT: Self = Self::Llvm22;

    /// The release with this major version.
    pub fn from_major(major: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.major() == major)
    }

    /// The first number of its version.
    pub const fn major(self) -> u32 {
        self as u32
    }

    /// The major versions of all, for a message.
    pub fn choices() -> impl fmt::Display {
        let [older, newer] = Self::ALL;
        fmt::from_fn(move |f| write!(f, "{older} or {newer}"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.major().fmt(f)
    }
}
