//! What a program that was built with `--check` and the simulator agree on.
//!
//! The pass marks the program's device functions, and puts calls of the driver into its host code.
//! Retargeting then makes the marked functions announce each access to the simulator.

use crate::Op;

/// The attribute of a function that was compiled with `--check`.
pub const ATTRIBUTE: &str = "devicertl-check";

/// Text that only a checked image has: a line for each site, which is a place in the source that
/// an operation names by its number. The first is number 1, and 0 stands for the runtime's own code.
///
/// The fields, separated by tabs, are the file, line and column, the variable, the operator if the
/// access is part of an update such as `x += y`, `[]` if the address has a variable index,
/// `team` if the site is outside any parallel region, and the function if it is the runtime's.
pub const SITES: &str = "__devicertl_virtual_sites";

/// Text with a line for each of the program's own global and team-shared variables. The fields are
/// its symbol, its size, and its offset in team-shared memory if it lies there.
pub const VARIABLES: &str = "__devicertl_virtual_variables";

/// The size of the words whose states the simulator keeps.
pub const WORD_BYTES: usize = 4;

/// The states of an initialised word of a stack. Reading it, or writing it with an initialised value,
/// finds nothing and changes nothing.
pub const SETTLED: [u32; 2] = [1, 4];

/// The bytes on each side of a variable on the stack that no access may touch.
pub const RED_ZONE_BYTES: u64 = 32;

/// In the flags of an atomic access or a fence: it may write.
pub const WRITES: u64 = 1;
/// It reads.
pub const READS: u64 = 2;
/// It has acquire order, or a stronger one.
pub const ACQUIRES: u64 = 4;
/// It has release order, or a stronger one.
pub const RELEASES: u64 = 8;
/// Its scope is no wider than a team.
pub const WITHIN_TEAM: u64 = 16;

/// What an uninitialised value is about to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Which way a branch goes.
    Branch,
    /// The address of an access.
    Address,
    /// The result of a reduction.
    Reduction,
}

impl Decision {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Branch, Self::Address, Self::Reduction];
}

/// The operations that only checked images use.
pub const OPS: [Op; 14] = [
    Op::Load,
    Op::Store,
    Op::Copy,
    Op::Atomic,
    Op::Overwrite,
    Op::Fence,
    Op::Declare,
    Op::Release,
    Op::Globalize,
    Op::Adopt,
    Op::Disown,
    Op::Decide,
    Op::PastTheEnd,
    Op::InLockRoutine,
];

/// Begins the names of the driver's functions that checked host code calls.
pub const HOOK_PREFIX: &str = "__devicertl_check_";
