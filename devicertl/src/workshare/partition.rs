//! Static schedules, as pure arithmetic.

use core::hint::select_unpredictable;

use super::range::{Count, Range, count};
use crate::mapping::Rank;

/// One rank's iterations: `start..=end`, then the same `stride` further on, and so on, as far as
/// they lie in the loop. If it has none, `start` is past `end` or past the loop.
#[derive(Clone, Copy, Debug)]
pub struct StaticChunk<U> {
    /// The first iteration.
    pub start: U,
    /// The last iteration of the first chunk.
    pub end: U,
    /// The distance from one chunk's start to the next.
    pub stride: U,
    /// Whether the loop's last iteration is among them.
    pub has_last: bool,
}

impl<U: Count> StaticChunk<U> {
    /// One chunk, and a stride that lands just past the loop.
    #[inline(always)]
    fn once(range: &Range<U>, chunk: Option<(U, U)>) -> Self {
        let past = range.last.wrapping_add(&U::one());
        match chunk {
            Some((start, end)) => Self {
                start,
                end,
                stride: past.wrapping_sub(&start),
                has_last: end == range.last,
            },
            None => {
                let start = if range.headroom.is_zero() {
                    range.last
                } else {
                    past
                };
                Self {
                    start,
                    end: start.wrapping_sub(&U::one()),
                    stride: U::one(),
                    has_last: false,
                }
            }
        }
    }
}

/// The first and last of iterations `0..=last` that `rank` gets when each rank gets one block, and
/// their sizes differ by at most one.
#[inline(always)]
pub fn block<U: Count>(last: U, rank: Rank) -> Option<(U, U)> {
    let index: U = count(rank.index);
    // Ranks up to `last_larger` get one more.
    let (size, last_larger) = last.divide(count(rank.count));
    let start = index
        .wrapping_mul(&size)
        .wrapping_add(&index.min(last_larger + U::one()));
    match index <= last_larger {
        true => Some((start, start + size)),
        false => {
            (!size.is_zero() && rank.index < rank.count).then(|| (start, start + (size - U::one())))
        }
    }
}

/// One [`block`] for each rank.
#[inline(always)]
pub fn blocks<U: Count>(range: &Range<U>, rank: Rank) -> StaticChunk<U> {
    StaticChunk::once(range, block(range.last, rank))
}

/// `schedule(static, size)`: chunks of `size`, given to the ranks round-robin.
///
/// The compiler's loop adds the stride until it is past the end, in the variable's own type. Where
/// that would overflow, the iterations are partitioned in another way, which does not.
#[inline(always)]
pub fn chunks<U: Count>(range: &Range<U>, rank: Rank, size: U) -> StaticChunk<U> {
    let (index, ranks): (U, U) = (count(rank.index), count(rank.count));
    let gets_last = |size: U, ranks: U| range.last.divide(size).0.divide(ranks).1 == index;
    let none = StaticChunk::once(range, None);
    if size <= U::one() {
        // For this size the compiler's loop ignores `end`, so the only way to shorten the stride
        // is to use fewer ranks.
        let ranks = ranks.min(range.headroom.max(U::one()));
        let (start, end) = if index < ranks {
            (index, index)
        } else {
            (none.start, none.end)
        };
        return StaticChunk {
            start,
            end,
            stride: ranks,
            has_last: gets_last(U::one(), ranks),
        };
    }
    let stride = ranks.checked_mul(&size).unwrap_or(U::max_value());
    if stride < range.headroom && index < ranks {
        let start = index * size;
        return StaticChunk {
            start,
            end: start + (size - U::one()),
            stride,
            has_last: gets_last(size, ranks),
        };
    }
    core::hint::cold_path();
    // Each rank gets one chunk, enlarged if that would not reach the end. Shifts and selects cost
    // fewer registers than divisions and branches.
    let enlarged = range.last >> (rank.count | 1).ilog2() as usize;
    let least = select_unpredictable(stride > range.last, U::zero(), enlarged);
    let size = size.max(least.saturating_add(U::one()));
    let start = index.checked_mul(&size).unwrap_or(U::max_value());
    let has_any = (start <= range.last) & (index < ranks);
    let end = start.saturating_add(size - U::one()).min(range.last);
    let start = select_unpredictable(has_any, start, none.start);
    StaticChunk {
        start,
        end: select_unpredictable(has_any, end, none.end),
        stride: range.last.wrapping_add(&U::one()).wrapping_sub(&start),
        has_last: gets_last(size, ranks),
    }
}

/// Iterations `0..iterations` that rank `index` of `ranks` gets, one at a time and round-robin.
#[inline(always)]
pub fn cyclic<U: Count>(iterations: U, index: U, ranks: U) -> Cyclic<U> {
    Cyclic {
        next: index,
        end: iterations,
        stride: ranks,
    }
}

/// What is left of one rank's [`cyclic`] iterations.
#[derive(Clone, Debug)]
pub struct Cyclic<U> {
    /// The next iteration, unless it is past the loop.
    pub next: U,
    /// The first iteration that is past the loop.
    pub end: U,
    /// The distance from one iteration to the next.
    pub stride: U,
}

impl<U: Count> Iterator for Cyclic<U> {
    type Item = U;

    #[inline(always)]
    fn next(&mut self) -> Option<U> {
        let current = self.next;
        self.next = current.saturating_add(self.stride);
        (current < self.end).then_some(current)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A loop that starts or ends near a limit of its type, or anywhere.
    #[derive(Clone, Copy, Debug)]
    struct Loop {
        lower: i128,
        step: i128,
        trips: i128,
        overshoot: i128,
        limits: (i128, i128),
    }

    fn loops(bits: u32) -> impl Strategy<Value = Loop> {
        let step = prop_oneof![3 => Just(1i128), 1 => Just(-1), 1 => 2..9i128, 1 => -9..-1i128, 1 => 1000..70_000i128];
        let room = prop_oneof![1..4i128, 1..3000i128, 1..20_000i128];
        (any::<bool>(), step, 1..2000i128, room, 0..3, 0..9i128).prop_map(
            move |(signed, step, trips, room, place, extra)| {
                let least = if signed { -(1i128 << (bits - 1)) } else { 0 };
                let limits = (least, least + (1i128 << bits) - 1);
                let (from, to) = if step > 0 {
                    limits
                } else {
                    (limits.1, limits.0)
                };
                let lower = [to - (trips - 1 + room) * step, from, (from + to) / 2][place as usize];
                Loop {
                    lower,
                    step,
                    trips,
                    overshoot: extra % step.abs() * step.signum(),
                    limits,
                }
            },
        )
    }

    /// Runs the compiler's loop for each rank, in wide arithmetic, and returns each iteration's
    /// rank.
    fn owners<U: Count>(the_loop: Loop, ranks: u32, size: Option<u64>) -> Vec<u32> {
        let Loop {
            lower,
            step,
            trips,
            overshoot,
            limits,
        } = the_loop;
        let bits = |value: i128| U::truncate(value as u64);
        let upper = lower + (trips - 1) * step + overshoot;
        let range = Range::new(bits(lower), bits(upper), bits(step), limits.0 < 0).unwrap();
        let mut owners = vec![None; trips as usize];
        for index in 0..ranks {
            let rank = Rank {
                index,
                count: ranks,
            };
            let chunk = size.map_or_else(
                || blocks(&range, rank),
                |size| chunks(&range, rank, U::truncate(size)),
            );
            let [mut start, mut end, stride] =
                [chunk.start, chunk.end, chunk.stride].map(|at| i128::from(Into::<u64>::into(at)));
            loop {
                let value = lower + start * step;
                assert!(
                    (limits.0..=limits.1).contains(&value),
                    "the loop's variable overflows"
                );
                assert!(range.value(bits(start)) == bits(value));
                if start >= trips {
                    break;
                }
                for iteration in start..=if size == Some(1) {
                    start
                } else {
                    end.min(trips - 1)
                } {
                    assert_eq!(owners[iteration as usize].replace(index), None);
                }
                (start, end) = (start + stride, end + stride);
            }
            assert_eq!(chunk.has_last, owners.last() == Some(&Some(index)));
        }
        owners.into_iter().map(Option::unwrap).collect()
    }

    fn check<U: Count>(the_loop: Loop, ranks: u32, size: Option<u64>) {
        let owners = owners::<U>(the_loop, ranks, size);
        let Some(size) = size else {
            let sizes =
                || (0..ranks).map(|rank| owners.iter().filter(|&&owner| owner == rank).count());
            assert!(owners.is_sorted() && sizes().max().unwrap() - sizes().min().unwrap() <= 1);
            return;
        };
        let round = i128::from(size) * i128::from(ranks);
        let next_round = the_loop.lower + (the_loop.trips + round) * the_loop.step;
        if (the_loop.limits.0..=the_loop.limits.1).contains(&next_round)
            || (size > 1 && round >= the_loop.trips)
        {
            assert!(
                (0..)
                    .zip(owners)
                    .all(|(at, owner)| at / size % u64::from(ranks) == u64::from(owner))
            );
        }
    }

    fn sizes() -> impl Strategy<Value = Option<u64>> {
        prop::option::of(prop_oneof![Just(1), 2..200u64, (1u64 << 20)..1 << 31])
    }

    proptest! {
        #![proptest_config(crate::seeded(600))]
        #[test]
        fn each_32_bit_iteration_runs_once(the_loop in loops(32), ranks in 1..150u32, size in sizes()) {
            check::<u32>(the_loop, ranks, size);
        }

        #[test]
        fn each_64_bit_iteration_runs_once(the_loop in loops(64), ranks in 1..150u32, size in sizes()) {
            check::<u64>(the_loop, ranks, size);
        }

        #[test]
        fn blocks_tile_loops_of_any_length(last in prop_oneof![any::<u64>(), Just(u64::MAX)], ranks in 1..2000u32) {
            let mut next = 0u128;
            for (start, end) in (0..ranks).filter_map(|index| block(last, Rank { index, count: ranks })) {
                assert_eq!(u128::from(start), next);
                next = u128::from(end) + 1;
            }
            assert_eq!(next, u128::from(last) + 1);
        }

        #[test]
        fn cyclic_stops_at_the_limit(short in 0..50u32, ranks in (1u32 << 26)..u32::MAX, index: u32) {
            let wanted = (index..u32::MAX - short).step_by(ranks as usize);
            assert!(cyclic(u32::MAX - short, index, ranks).eq(wanted));
        }
    }

    #[test]
    fn a_loop_that_ends_before_it_starts_is_empty() {
        assert!(Range::new(0, u32::MAX, 1, true).is_none());
        assert!(Range::new(5u64, 4, 1, false).is_none());
        assert!(Range::new(4u32, 5, u32::MAX, false).is_none());
    }
}
