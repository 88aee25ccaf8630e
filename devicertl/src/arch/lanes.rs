//! Sets of lanes, for warps of any width.

use core::ops::{BitAnd, Not};

/// A set of lanes of one warp: bit `n` stands for lane `n`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct LaneMask(pub u64);

impl LaneMask {
    /// Every lane that the warp has.
    pub const ALL: Self = Self(u64::MAX);

    /// Lanes `0..count`.
    pub const fn first(count: u32) -> Self {
        Self(!u64::MAX.unbounded_shl(count))
    }

    /// How many lanes it has.
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it has no lane.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many of its lanes lie below `lane`.
    pub const fn rank(self, lane: u32) -> u32 {
        (self.0 & Self::first(lane).0).count_ones()
    }

    /// Its lowest lane, or 64 if it has none.
    pub const fn lowest(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// Its lane of that `rank`, which is below its count.
    pub fn nth(self, rank: u32) -> u32 {
        let mut lane = 0;
        for bit in (0..6).rev() {
            if self.rank(lane | 1 << bit) <= rank {
                lane |= 1 << bit;
            }
        }
        lane
    }

    /// Its lanes, lowest first.
    pub fn iter(mut self) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            let lane = (!self.is_empty()).then_some(self.lowest())?;
            self.0 &= self.0 - 1;
            Some(lane)
        })
    }
}

impl BitAnd for LaneMask {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for LaneMask {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::LaneMask;

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]
        #[test]
        fn rank_and_nth_follow_the_list_of_lanes(bits: u64, width in 0..=64u32) {
            let mask = LaneMask(bits) & LaneMask::first(width);
            let lanes: Vec<u32> = (0..width).filter(|lane| bits >> lane & 1 == 1).collect();
            assert_eq!(mask.iter().collect::<Vec<_>>(), lanes);
            for (rank, lane) in (0..).zip(lanes) {
                assert_eq!((mask.rank(lane), mask.nth(rank)), (rank, lane));
            }
        }
    }
}
