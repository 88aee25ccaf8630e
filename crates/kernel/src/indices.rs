//! Worksharing loops.

use core::ops::Range;

use devicertl::mapping::Rank;
use devicertl::workshare::partition::{Cyclic, cyclic};

/// The part of a loop that falls to one thread or team: see
/// [`grid::indices`](crate::grid::indices).
///
/// Neighbours get neighbouring indices, so their memory accesses combine.
#[derive(Clone, Debug)]
pub struct Indices(Cyclic<u64>);

impl Indices {
    #[inline]
    pub(crate) fn partitioned(range: Range<usize>, to: Rank) -> Self {
        let first = (range.start as u64).saturating_add(to.index.into());
        Self(cyclic(range.end as u64, first, to.count.into()))
    }
}

impl Iterator for Indices {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.0.next().map(|index| index as usize)
    }

    /// Takes several steps for each test of the end, so that a thread has several loads in flight.
    #[inline]
    fn fold<B, F: FnMut(B, usize) -> B>(self, mut total: B, mut fold: F) -> B {
        const STEPS: u64 = 4;
        let Cyclic {
            mut next,
            end,
            stride,
        } = self.0;
        while next < end.saturating_sub((STEPS - 1) * stride) {
            for index in (0..STEPS).map(|steps| next + steps * stride) {
                // SAFETY: the loop has tested the last of them. It spares the body a bounds check.
                unsafe { core::hint::assert_unchecked(index < end) };
                total = fold(total, index as usize);
            }
            next = next.saturating_add(STEPS * stride);
        }
        cyclic(end, next, stride).fold(total, |total, index| fold(total, index as usize))
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    #[test]
    fn every_index_is_given_once_whether_stepped_or_folded() {
        #[allow(clippy::reversed_empty_ranges)]
        let ranges = [0..0, 9..3, 0..1, 5..100, usize::MAX - 70..usize::MAX];
        for (range, count) in ranges
            .iter()
            .flat_map(|range| (1..40).map(move |count| (range, count)))
        {
            let mut all = Vec::new();
            for index in 0..count {
                let part = Indices::partitioned(range.clone(), Rank { index, count });
                let mut stepped = part.clone();
                part.for_each(|index| {
                    assert_eq!(stepped.next(), Some(index));
                    all.push(index);
                });
                assert_eq!(stepped.next(), None);
            }
            all.sort();
            assert!(all.into_iter().eq(range.clone()), "{range:?} among {count}");
        }
    }
}
