//! Dynamic and guided schedules, as pure arithmetic: a chunk follows from its number alone, so one
//! atomic addition hands out a chunk to each lane of a warp.

use super::range::{Count, count};

/// How iterations `0..=last` are cut up.
#[derive(Clone, Copy, Debug)]
pub struct Chunks<U> {
    pub last: U,
    /// The size of every chunk of a dynamic schedule, or the smallest size in a guided one. It is 0
    /// if the loop has no iterations.
    pub size: U,
    /// The size of a guided schedule's first chunks, or 0. Each round of `threads` chunks halves
    /// it.
    pub guided_size: U,
    pub threads: u32,
}

impl<U: Count> Chunks<U> {
    #[inline(always)]
    pub fn new(last: U, size: U, guided: bool, threads: u32) -> Self {
        // Chunks are numbered in 32 bits, so a very long loop gets larger ones. That is conforming:
        // under a dynamic schedule one thread may happen to take several chunks in a row.
        let mut size = size.max(U::one());
        while (last >> 31) >= size {
            size = size + size;
        }
        let guided_size = if guided {
            last.divide(count(2 * threads)).0
        } else {
            U::zero()
        };
        Self {
            last,
            size,
            guided_size,
            threads,
        }
    }

    /// The first and last iteration of chunk `number`, if there is one.
    #[inline(always)]
    pub fn get(&self, mut number: u32) -> Option<(U, U)> {
        let (mut before, mut size) = (U::zero(), self.guided_size);
        while size > self.size && number >= self.threads {
            before = before + size * count(self.threads);
            number -= self.threads;
            size = size >> 1;
        }
        let size = size.max(self.size);
        let start = size.checked_mul(&count(number))?.checked_add(&before)?;
        let end = start.saturating_add(size.checked_sub(&U::one())?);
        (start <= self.last).then(|| (start, end.min(self.last)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The chunks' sizes, once it is seen that they tile the loop.
    fn sizes<U: Count>(chunks: Chunks<U>) -> Vec<u128> {
        let wide = |value: U| u128::from(Into::<u64>::into(value));
        let (mut next, mut sizes) = (0, Vec::new());
        for (start, end) in (0..).map_while(|number| chunks.get(number)) {
            assert_eq!(wide(start), next);
            sizes.push(wide(end) + 1 - next);
            next = wide(end) + 1;
        }
        assert_eq!(next, wide(chunks.last) + 1);
        assert!((0..1024).all(|late| chunks.get(sizes.len() as u32 + late).is_none()));
        sizes
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn dynamic_chunks_have_the_size_asked_for(last in prop_oneof![0..5000u32, Just(u32::MAX)], parts in 1..3000u32) {
            let size = (last / parts).max(1);
            let sizes = sizes(Chunks::new(last, size, false, 32));
            assert!(sizes[..sizes.len() - 1].iter().all(|&found| found == size.into()));
        }

        #[test]
        fn guided_chunks_shrink_to_the_size_asked_for(last in 0..1u64 << 31, size in 1..100u64, threads in 1..200u32) {
            let sizes = sizes(Chunks::new(last, size, true, threads));
            assert!(sizes.iter().rev().is_sorted());
            assert!(sizes[..sizes.len() - 1].iter().all(|&found| found >= size.into()));
            assert!(sizes[0] <= ((last + 1) / u64::from(threads)).max(size).into());
        }

        #[test]
        fn the_longest_loops_fit_the_counter(last in (1u64 << 31)..=u64::MAX, size in 1..100u64) {
            let chunks = Chunks::new(last, size, false, 1024);
            assert_eq!(chunks.size % size, 0);
            assert!(chunks.get(1 << 31).is_none());
            assert_eq!(chunks.get((last / chunks.size) as u32).unwrap().1, last);
        }
    }
}
