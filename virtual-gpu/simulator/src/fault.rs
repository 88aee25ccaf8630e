//! Why a kernel was stopped.

use std::fmt;

use crate::reports::finding::Finding;

/// Why a kernel was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Threads wait for something that cannot happen.
    Deadlock,
    /// Only some threads reach a barrier.
    DivergentBarrier,
    /// A shuffle reads a lane that does not take part in it.
    InactiveLane,
    /// A thread's stack is full.
    StackOverflow,
    /// The kernel ran a trap instruction, or one that has no meaning.
    Trap,
    /// A thread used a null or wild pointer, or memory that is not its own.
    BadAddress,
    /// A thread used host memory that was not mapped.
    Unmapped,
    /// An access or a copy left the memory that was allocated.
    OutOfBounds,
    /// An access or a copy used memory that was freed.
    UseAfterFree,
    /// An address is not a multiple of what the access needs.
    Misaligned,
}

impl FaultKind {
    /// Its name in the reports of `devicertl check`.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Deadlock => "deadlock",
            Self::DivergentBarrier => "divergent-barrier",
            Self::InactiveLane => "inactive-lane",
            Self::StackOverflow => "stack-overflow",
            Self::Trap => "trap",
            Self::BadAddress => "bad-address",
            Self::Unmapped => "unmapped",
            Self::OutOfBounds => "out-of-bounds",
            Self::UseAfterFree => "use-after-free",
            Self::Misaligned => "misaligned",
        }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Deadlock => "deadlock",
            Self::DivergentBarrier => "divergent barrier",
            Self::InactiveLane => "shuffle from an inactive lane",
            Self::StackOverflow => "stack overflow",
            Self::Trap => "trap",
            Self::BadAddress | Self::Unmapped => "bad address",
            Self::OutOfBounds => "out of bounds",
            Self::UseAfterFree => "use after free",
            Self::Misaligned => "misaligned address",
        })
    }
}

/// A kernel that was stopped. It displays as a report that names the kernel, team, thread, source
/// line and seed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
pub struct Fault {
    kind: FaultKind,
    report: String,
    is_finding: bool,
}

/// What has gone wrong.
pub(crate) struct Problem {
    pub kind: FaultKind,
    pub text: String,
    /// The whole report, if the checker has one.
    pub finding: Option<Box<Finding>>,
}

/// A problem, and the thread that has it.
pub(crate) struct Stop {
    pub problem: Problem,
    pub thread: usize,
}

impl Problem {
    pub fn new(kind: FaultKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            finding: None,
        }
    }

    pub fn found(kind: FaultKind, finding: Finding) -> Self {
        Self {
            kind,
            text: finding.message.clone(),
            finding: Some(Box::new(finding)),
        }
    }

    pub fn at(self, thread: usize) -> Stop {
        Stop {
            problem: self,
            thread,
        }
    }
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, report: &str) -> Self {
        Self {
            kind,
            report: format!("{kind}: {report}"),
            is_finding: false,
        }
    }

    pub(crate) fn found(kind: FaultKind, finding: &Finding) -> Self {
        Self {
            kind,
            report: finding.render(),
            is_finding: true,
        }
    }

    /// Whether it displays as a report of `devicertl check`, which takes no prefix.
    pub fn is_finding(&self) -> bool {
        self.is_finding
    }

    /// Why the kernel was stopped.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }
}
