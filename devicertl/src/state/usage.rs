//! Which of the costlier features a kernel has begun to use.
//!
//! Only the entry points that start a feature set its flag. In a file without them the flag is
//! plainly zero, and the optimiser drops all that it guards. Otherwise every kernel of the file, or
//! with LTO of the program, keeps that. So it calls nothing: a kernel gets the registers of any
//! function that it might call. Only the waiting for detached tasks is beyond such help.

use crate::arch::Team;
use crate::mapping::per_file;
use crate::mapping::storage::{TeamCell, team_cell};
use crate::sync::Atomic;

team_cell!(uses_slabs: Atomic<u32, Team>);
team_cell!(uses_task_states: Atomic<u32, Team>);
team_cell!(uses_tasks: Atomic<u32, Team>);
team_cell!(uses_detached_tasks: Atomic<u32, Team>);
team_cell!(uses_icvs: Atomic<u32, Team>);

#[derive(Clone, Copy)]
pub enum Feature {
    Slabs,
    /// These lie in slabs.
    TaskStates,
    /// Explicit tasks, which have frames.
    Tasks,
    /// The only tasks that can outlast their creation, or make others do so.
    DetachedTasks,
    /// ICVs that differ from their initial values, which lie in frames.
    Icvs,
}

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    uses_slabs().set(Atomic::new(0));
    uses_task_states().set(Atomic::new(0));
    uses_tasks().set(Atomic::new(0));
    uses_detached_tasks().set(Atomic::new(0));
    uses_icvs().set(Atomic::new(0));
}

impl Feature {
    #[inline(always)]
    fn flag(self) -> &'static Atomic<u32, Team> {
        TeamCell::shared(match self {
            Self::Slabs => uses_slabs(),
            Self::TaskStates => uses_task_states(),
            Self::Tasks => uses_tasks(),
            Self::DetachedTasks => uses_detached_tasks(),
            Self::Icvs => uses_icvs(),
        })
    }

    /// Called before this thread uses it. It orders nothing.
    #[inline(always)]
    pub fn begin(self) {
        self.flag().store(1);
        if let Self::Tasks | Self::Icvs = self {
            Self::TaskStates.flag().store(1);
        }
        Self::Slabs.flag().store(1);
    }

    /// It is certain if this thread began it, or another did before a barrier.
    #[inline(always)]
    pub fn is_used(self) -> bool {
        per_file::file_has_kernel() && self.flag().load() != 0
    }
}
