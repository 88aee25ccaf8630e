//! Which thread combines which values, in which order.

use super::step::{SLOTS, Step};
use crate::mapping::{Seat, warp_width};

/// One thread's value.
pub trait Operand {
    /// Takes part in `step`, and combines what it brings into this value if that is `wanted`.
    fn absorb(&mut self, step: Step, wanted: bool);
}

/// Folds the values of the first `values.count` lanes into the first `kept`, a power of two.
/// The warp's first `callers` lanes call it.
#[inline(always)]
pub fn in_warp(
    operand: &mut impl Operand,
    values: Seat,
    callers: u32,
    whole_block: bool,
    kept: u32,
) {
    let mut distance = warp_width() / 2;
    while distance >= kept {
        let wanted = values.index < distance && values.index + distance < values.count;
        operand.absorb(
            Step::Down {
                distance,
                callers,
                whole_block,
            },
            wanted,
        );
        distance /= 2;
    }
}

/// Folds the values of the first `values` of `threads` into thread 0's. All of `threads` call it.
///
/// Shuffles are the scarce resource. So the later warps fold only until what is left fits one
/// gather, the first warp takes that in, and it alone does the rest.
#[inline(always)]
pub fn in_team(operand: &mut impl Operand, threads: Seat, values: u32, whole_block: bool) {
    let holders = Seat {
        index: threads.index,
        count: values,
    };
    let (warp, lane) = (holders.warp(), threads.lane());
    let values_in = |warp: u32| values.saturating_sub(warp * warp_width()).min(warp_width());
    let own = Seat {
        index: lane.index,
        count: values_in(warp.index),
    };
    if warp.count > 1 {
        let kept = SLOTS >> (u32::BITS - (warp.count - 2).leading_zeros());
        let mut slot = SLOTS;
        if warp.index > 0 {
            in_warp(operand, own, lane.count, whole_block, kept.max(1));
            if own.index < own.count.min(kept) {
                slot = (warp.index - 1) * kept + own.index;
            }
        }
        let filled = (warp.count - 2) * kept + values_in(warp.count - 1).min(kept);
        operand.absorb(Step::Gather { slot, whole_block }, threads.index < filled);
    }
    if warp.index == 0 {
        in_warp(operand, own, lane.count, whole_block, 1);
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
            in_team(script, Seat { index, count }, values, whole_block);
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
                    Some(
                        step @ Step::Down {
                            distance, callers, ..
                        },
                    ) => {
                        let warp = next.chunks(width).nth(thread / width).unwrap();
                        assert!(warp.iter().all(|theirs| *theirs == Some(step)));
                        assert_eq!(callers as usize, warp.len());
                        let from = thread + distance as usize;
                        (from / width == thread / width)
                            .then_some(from)
                            .into_iter()
                            .collect()
                    }
                    Some(Step::Gather { .. }) if all_gather && thread < SLOTS as usize => {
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
