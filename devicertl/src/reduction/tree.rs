//! Which thread combines which values, in which order.

use core::hint::select_unpredictable;

use super::step::{NO_SLOT, Step};
use crate::mapping::{Rank, warp_shift, warp_width};

/// One thread's value.
pub trait Operand {
    /// Takes part in `step`, and combines the value that arrives into this one if it is `wanted`.
    fn absorb(&mut self, step: Step, wanted: bool);

    /// Whether it is harmless to combine in lanes whose result is not needed. That saves a branch.
    fn tolerates_waste(&self) -> bool {
        false
    }
}

/// Folds the values of all of a warp's lanes into the first `kept`, a power of two.
#[inline(always)]
fn in_full_warp(operand: &mut impl Operand, lane: u32, kept: u32) {
    for step in 0..warp_shift() {
        let distance = (warp_width() / 2) >> step;
        if distance < kept {
            break;
        }
        let wanted = operand.tolerates_waste() || lane < distance;
        operand.absorb(
            Step::Down {
                distance,
                callers: warp_width(),
            },
            wanted,
        );
    }
}

/// Folds the values of the first `values` of `lanes` into lane 0's.
#[inline(always)]
pub fn in_warp(operand: &mut impl Operand, lanes: Rank, values: u32) {
    if values == warp_width() {
        return in_full_warp(operand, lanes.index, 1);
    }
    let mut distance =
        (warp_width() / 2) >> ((values - 1).leading_zeros() + warp_shift() - u32::BITS);
    while distance > 0 {
        let step = Step::Down {
            distance,
            callers: lanes.count,
        };
        operand.absorb(
            step,
            lanes.index < distance && lanes.index + distance < values,
        );
        distance /= 2;
    }
}

/// Gathers values into earlier threads' until they fill whole warps or one is left.
///
/// Few teams need this, and a loop keeps its arithmetic from holding registers in all the others.
#[inline(always)]
fn round_down(operand: &mut impl Operand, thread: u32, mut values: u32, whole_block: bool) {
    let in_full_warps = |values: u32| values & !(warp_width() - 1);
    while values > 1 && values != in_full_warps(values) {
        let kept = in_full_warps(values).max(values.div_ceil(2));
        let (moved, place) = (values - kept, thread.wrapping_sub(kept));
        let slot = select_unpredictable(place < moved, place, NO_SLOT);
        operand.absorb(Step::Gather { slot, whole_block }, thread < moved);
        values = kept;
    }
}

/// Folds the values of the first `values` of `threads` into thread 0's. All of `threads` call it.
///
/// A multiprocessor does few shuffles in a cycle, so they set the cost. The warps after the first
/// therefore fold only until their values together fit one warp. The first warp gathers those, and
/// does the rest alone.
#[inline(always)]
pub fn in_team(operand: &mut impl Operand, threads: Rank, values: u32, whole_block: bool) {
    let (warp, lane) = (threads.warp().index, threads.lane().index);
    let full_warps = values >> warp_shift();
    round_down(operand, threads.index, values, whole_block);
    if full_warps > 1 {
        let kept = warp_width() >> (u32::BITS - (full_warps - 2).leading_zeros());
        let is_later = warp.wrapping_sub(1) < full_warps - 1;
        let slot = select_unpredictable(
            is_later & (lane < kept),
            warp.wrapping_sub(1).wrapping_mul(kept).wrapping_add(lane),
            NO_SLOT,
        );
        if is_later {
            in_full_warp(operand, lane, kept);
        }

        operand.absorb(
            Step::Gather { slot, whole_block },
            threads.index < (full_warps - 1) * kept,
        );
    }
    if threads.index < warp_width() && full_warps > 0 {
        in_full_warp(operand, lane, 1);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A thread's steps do not depend on the values, so they can be recorded and then played.
    impl Operand for Vec<(Step, bool)> {
        fn absorb(&mut self, step: Step, wanted: bool) {
            self.push((Step::decode(step.encode()), wanted));
        }
    }

    /// The threads whose values reach thread 0.
    fn play(count: u32, values: u32, whole_block: bool) -> Vec<u32> {
        let width = warp_width() as usize;
        let mut scripts: Vec<Vec<_>> = vec![Vec::new(); count as usize];
        for (index, script) in (0..).zip(&mut scripts) {
            in_team(script, Rank { index, count }, values, whole_block);
            script.reverse();
        }
        let mut held: Vec<_> = (0..count).map(|thread| vec![thread]).collect();
        while scripts.iter().any(|script| !script.is_empty()) {
            let next: Vec<_> = scripts
                .iter()
                .map(|script| script.last().map(|step| step.0))
                .collect();
            let all_gather = next
                .iter()
                .all(|step| matches!(step, Some(Step::Gather { .. })));
            assert!(
                all_gather
                    || next
                        .iter()
                        .any(|step| matches!(step, Some(Step::Down { .. })))
            );
            let before = held.clone();
            for (thread, script) in scripts.iter_mut().enumerate() {
                let sources: Vec<_> = match next[thread] {
                    Some(step @ Step::Down { distance, callers }) => {
                        let warp = next.chunks(width).nth(thread / width).unwrap();
                        assert!(warp.iter().all(|theirs| *theirs == Some(step)));
                        assert_eq!(callers as usize, warp.len());
                        let from = thread + distance as usize;
                        vec![if thread % width + (distance as usize) < warp.len() {
                            from
                        } else {
                            thread
                        }]
                    }
                    Some(Step::Gather { .. }) if all_gather && thread < width => {
                        let mine = Some(Step::Gather {
                            slot: thread as u32,
                            whole_block,
                        });
                        (0..next.len()).filter(|&from| next[from] == mine).collect()
                    }
                    _ if all_gather => Vec::new(),
                    _ => continue,
                };
                if script.pop().unwrap().1 {
                    assert_eq!(sources.len(), 1);
                    held[thread].extend(&before[sources[0]]);
                }
            }
        }
        held[0].sort();
        held.swap_remove(0)
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn thread_0_gets_each_value_once(count in prop_oneof![1..=130u32, 1..=1024u32], spare in 0..2000u32, whole_block: bool) {
            let values = if spare < count { count - spare } else { count };
            assert_eq!(play(count, values, whole_block), (0..values).collect::<Vec<_>>());
        }
    }
}
