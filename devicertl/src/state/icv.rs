//! OpenMP's internal control variables.

use super::team;
use crate::arch::Device;
use crate::environment::DEVICE;
use crate::sync::Atomic;

/// Only the outermost region can have more than one thread.
pub const SUPPORTED_ACTIVE_LEVELS: i32 = 1;

/// The variables that each task has of its own, and that its children inherit.
#[derive(Clone, Copy)]
pub struct Icvs {
    /// `nthreads-var`: the threads that a region asks for, or [`team::ALL`].
    pub threads: u32,
    pub max_active_levels: i32,
    pub dynamic: bool,
    pub default_device: Option<i32>,
    /// `run-sched-var`: an `omp_sched_t`, and its chunk size or 0.
    pub schedule: (u32, i32),
    pub allocator: u64,
}

impl Icvs {
    pub const INITIAL: Self = Self {
        threads: team::ALL,
        max_active_levels: SUPPORTED_ACTIVE_LEVELS,
        dynamic: false,
        default_device: None,
        // With `static, 1`, neighbouring threads touch neighbouring memory.
        schedule: (1, 1),
        // `omp_default_mem_alloc`
        allocator: 1,
    };

    pub fn max_threads(self) -> u32 {
        if self.threads == team::ALL {
            team::capacity()
        } else {
            self.threads
        }
    }

    pub fn default_device(self) -> i32 {
        self.default_device.unwrap_or(DEVICE.device_number)
    }
}

/// `nteams-var`, which the whole device shares. Its accesses order no other memory.
#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_max_teams")
)]
pub static MAX_TEAMS: Atomic<i32, Device> = Atomic::new(0);

/// `teams-thread-limit-var`, which the whole device shares in the same way.
#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_teams_thread_limit")
)]
pub static TEAMS_THREAD_LIMIT: Atomic<i32, Device> = Atomic::new(0);
