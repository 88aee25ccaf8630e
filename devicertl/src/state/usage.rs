//! Which of the costlier features a kernel has begun to use.
//!
//! Only the entry points that start a feature set its flag. In a file that calls none of them the
//! optimiser sees that the flag is always zero, and drops all the code that it guards. Otherwise
//! every kernel of the file (with LTO, of the program) keeps that code. So the guarded code is
//! written to call no function, because a kernel gets the registers of any function that it might
//! call. The one exception is the wait for detached tasks.

use crate::arch::Team;
use crate::mapping::per_file;
use crate::mapping::storage::team_cell;
use crate::sync::Atomic;

team_cell!(uses_slabs: Atomic<u32, Team>);
team_cell!(uses_task_states: Atomic<u32, Team>);
team_cell!(uses_tasks: Atomic<u32, Team>);
team_cell!(uses_detached_tasks: Atomic<u32, Team>);
team_cell!(uses_icvs: Atomic<u32, Team>);
team_cell!(uses_loop_callbacks: Atomic<u32, Team>);

#[derive(Clone, Copy)]
pub enum Feature {
    /// Heap memory for each warp: see `slab`.
    Slabs,
    /// The states of tasks, which a thread finds through its slab.
    TaskStates,
    /// Explicit tasks, each of which has a state.
    Tasks,
    /// Tasks with a `detach` clause. Only these, and those that depend on them, can be left
    /// unfinished.
    DetachedTasks,
    /// ICVs that differ from their initial values, which are kept in the tasks' states.
    Icvs,
    /// flang's loops, whose bodies the runtime calls. openmp-opt does not look into those.
    LoopCallbacks,
}

/// # Safety
/// One thread calls it, before the kernel's first barrier.
pub unsafe fn reset() {
    // SAFETY: no other thread reads the flags before that barrier.
    unsafe {
        uses_slabs().set(Atomic::new(0));
        uses_task_states().set(Atomic::new(0));
        uses_tasks().set(Atomic::new(0));
        uses_detached_tasks().set(Atomic::new(0));
        uses_icvs().set(Atomic::new(0));
        uses_loop_callbacks().set(Atomic::new(0));
    }
}

impl Feature {
    #[inline(always)]
    fn flag(self) -> &'static Atomic<u32, Team> {
        let cell = match self {
            Self::Slabs => uses_slabs(),
            Self::TaskStates => uses_task_states(),
            Self::Tasks => uses_tasks(),
            Self::DetachedTasks => uses_detached_tasks(),
            Self::Icvs => uses_icvs(),
            Self::LoopCallbacks => uses_loop_callbacks(),
        };
        // SAFETY: only `reset` sets it.
        unsafe { cell.shared() }
    }

    /// Sets the flag of the feature, and of those that it builds on. It orders no memory.
    #[inline(always)]
    pub fn begin(self) {
        self.flag().store(1);
        if let Self::Tasks | Self::Icvs = self {
            Self::TaskStates.flag().store(1);
        }
        if !matches!(self, Self::LoopCallbacks) {
            Self::Slabs.flag().store(1);
        }
    }

    /// It is sure to be true if this thread began the feature, or another did before a barrier.
    #[inline(always)]
    pub fn is_used(self) -> bool {
        per_file::file_has_kernel() && self.flag().load() != 0
    }
}
