//! Why a kernel was stopped.

use std::fmt;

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
    /// A thread used memory that is not the device's, or not its own.
    BadAddress,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Deadlock => "deadlock",
            Self::DivergentBarrier => "divergent barrier",
            Self::InactiveLane => "shuffle from an inactive lane",
            Self::StackOverflow => "stack overflow",
            Self::Trap => "trap",
            Self::BadAddress => "bad address",
        })
    }
}

/// A kernel that was stopped. It displays as a report that names the kernel, team, thread, source
/// line and seed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{kind}: {report}")]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) report: String,
}

/// What has gone wrong.
pub(crate) struct Problem {
    pub kind: FaultKind,
    pub text: String,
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
    /// Why the kernel was stopped.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }
}
