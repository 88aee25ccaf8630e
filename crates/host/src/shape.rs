//! How many threads run a kernel.

use crate::DeviceInfo;

/// The teams of a launch, and the threads in each. CUDA calls a team a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The teams in the grid.
    pub teams: usize,
    /// The threads in each team.
    pub threads: usize,
}

const USUAL_THREADS: usize = 256;
const RESIDENT_TEAMS_PER_UNIT: usize = 8;

impl Shape {
    /// The most teams in a launch.
    pub const MAX_TEAMS: usize = i32::MAX as usize;
    /// The most threads in a team.
    pub const MAX_THREADS: usize = 1024;

    /// Exactly this shape. The launch checks it.
    pub const fn new(teams: usize, threads: usize) -> Self {
        Self { teams, threads }
    }

    /// A thread for each of `items`, up to the limit of a launch.
    pub fn covering(items: usize) -> Self {
        let teams = items.div_ceil(USUAL_THREADS);
        Self::new(
            teams.clamp(1, u32::MAX as usize / USUAL_THREADS),
            USUAL_THREADS,
        )
    }

    /// About as many threads as the device runs at a time, which suits a reduction.
    pub fn filling(device: &DeviceInfo) -> Self {
        Self::new(
            device.compute_units as usize * RESIDENT_TEAMS_PER_UNIT,
            USUAL_THREADS,
        )
    }

    /// Whether every device can launch it. AMD counts a grid's threads in 32 bits.
    pub(crate) fn is_possible(self) -> bool {
        (1..=Self::MAX_TEAMS).contains(&self.teams)
            && (1..=Self::MAX_THREADS).contains(&self.threads)
            && self.teams * self.threads <= u32::MAX as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_items_gets_a_possible_shape() {
        assert_eq!(Shape::covering(257), Shape::new(2, 256));
        for items in [0, 1, 1 << 32, usize::MAX] {
            assert!(Shape::covering(items).is_possible());
        }
    }
}
