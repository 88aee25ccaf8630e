//! How many threads run a kernel.

use crate::DeviceInfo;
use crate::backend::Size;

/// The teams of a launch, and the threads in each. CUDA calls a team a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The teams in the grid.
    pub teams: usize,
    /// The threads in each team.
    pub threads: usize,
    /// The teams, and each one's threads, along y and z. The rest lie along x.
    across: [[usize; 2]; 2],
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
        Self {
            teams,
            threads,
            across: [[1; 2]; 2],
        }
    }

    /// So many teams along x, y and z, of so many threads along each.
    pub fn grid<const D: usize>(teams: [usize; D], threads: [usize; D]) -> Self {
        const { assert!(D >= 1 && D <= 3, "a grid has from one to three dimensions") };
        let all = |extent: [usize; D]| extent.into_iter().fold(1, usize::saturating_mul);
        let across = |extent: [usize; D]| [1, 2].map(|axis| extent.get(axis).copied().unwrap_or(1));
        Self {
            teams: all(teams),
            threads: all(threads),
            across: [teams, threads].map(across),
        }
    }

    /// Teams of `threads`, with a thread for each element of `extent`.
    pub fn tiling<const D: usize>(extent: [usize; D], threads: [usize; D]) -> Self {
        let teams = std::array::from_fn(|axis| extent[axis].div_ceil(threads[axis].max(1)).max(1));
        Self::grid(teams, threads)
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
        let [teams, threads] = self.across;
        let fits = |all: usize, [y, z]: [usize; 2], most: [usize; 2]| {
            (1..=most[0]).contains(&y) && (1..=most[1]).contains(&z) && all.is_multiple_of(y * z)
        };
        fits(self.teams, teams, [u16::MAX.into(); 2])
            && fits(self.threads, threads, [Self::MAX_THREADS, 64])
            && (1..=Self::MAX_TEAMS).contains(&self.teams)
            && (1..=Self::MAX_THREADS).contains(&self.threads)
            && self.teams * self.threads <= u32::MAX as usize
    }

    /// The launch of a possible shape, which is flat unless the kernel `has_dimensions`.
    pub(crate) fn size(self, has_dimensions: bool, shared_bytes: u32) -> Size {
        let [teams, threads] = if has_dimensions {
            self.across
        } else {
            [[1; 2]; 2]
        };
        let along = |all: usize, [y, z]: [usize; 2]| [all / (y * z), y, z].map(|it| it as u32);
        Size {
            teams: along(self.teams, teams),
            threads: along(self.threads, threads),
            shared_bytes,
        }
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
