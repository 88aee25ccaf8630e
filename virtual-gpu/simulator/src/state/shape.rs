//! The size of a launch, and positions in it.

use devicertl_virtual_abi::Model;

/// The size of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The teams along each axis.
    pub teams: [u32; 3],
    /// The threads of a team along each axis.
    pub threads: [u32; 3],
    /// Team-shared memory beyond the kernel's own variables.
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    /// The most threads in a team.
    pub const MAX_THREADS: u32 = 1024;

    /// The most teams along each axis.
    pub const MAX_TEAMS: [u32; 3] = [i32::MAX as u32, 65535, 65535];

    /// Says why `model` cannot launch this for a kernel whose variables take `static_bytes` of
    /// team-shared memory.
    pub(crate) fn check(&self, static_bytes: u32, model: Model) -> Result<(), String> {
        let Self {
            teams,
            threads,
            dynamic_shared_bytes: bytes,
        } = self;
        let count: u128 = threads.iter().map(|&n| u128::from(n)).product();
        if !(1..=Self::MAX_THREADS.into()).contains(&count) {
            return Err(format!(
                "a team has 1 to {} threads, not {threads:?}",
                Self::MAX_THREADS
            ));
        }
        if teams
            .iter()
            .zip(Self::MAX_TEAMS)
            .any(|(n, most)| !(1..=most).contains(n))
        {
            return Err(format!(
                "a grid has 1 to {:?} teams, not {teams:?}",
                Self::MAX_TEAMS
            ));
        }
        let most = model.max_shared_bytes();
        if bytes.saturating_add(static_bytes) > most {
            return Err(format!(
                "a team has at most {most} bytes of shared memory, not {static_bytes} for the kernel's variables and {bytes} more"
            ));
        }
        Ok(())
    }
}

/// The position along `axis` of the thread or team with this linear `index`.
pub fn coordinate(index: u64, sizes: [u32; 3], axis: usize) -> u64 {
    match (axis, sizes.map(u64::from)) {
        (0, [_, 1, 1]) => index,
        (0, [x, ..]) => index % x,
        (1, [x, y, _]) => index / x % y,
        (_, [x, y, _]) => index / (x * y),
    }
}
