//! What the pass tells the launch library about a kernel's parameters.

/// After a kernel's name, names an array with a [`Use`] for each parameter.
pub const SUFFIX: &str = "_parameter_uses";

/// What a kernel does with the memory that a parameter points to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Use(pub u8);

impl Use {
    /// Anything.
    pub const UNKNOWN: Self = Self(0);
    /// Nothing.
    pub const NONE: Self = Self(1);
    /// It adds a reduction's result there, with a few plain accesses, the first byte among them.
    pub const RESULT: Self = Self(2);
    /// It is the launch environment, and the kernel leaves it as it found it.
    pub const RESTORED: Self = Self(3);
}
