//! The order in which a wavefront runs the blocks of a function, and where its lanes meet.
//!
//! AMD's back end lays a function out so that each block comes after all that lead to it and each
//! loop is in one piece. The wavefront then runs that text from top to bottom with some lanes
//! masked, and repeats a loop until its last lane has left. This module finds such an order.

use std::ops::Range;

/// One place in the order. Blocks are numbered, with the entry as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Block(usize),
    /// The end of an iteration of the loop that starts at this block.
    LoopEnd(usize),
}

/// A function's control flow.
pub struct Flow {
    /// Every place, in order. Blocks that nothing reaches come last.
    pub order: Vec<Place>,
    /// For each block, the source of each edge into it.
    pub predecessors: Vec<Vec<usize>>,
    /// For each block, its index in `order`.
    pub position: Vec<usize>,
    /// For each block that starts a loop, the index of the loop's end.
    pub loop_end: Vec<Option<usize>>,
}

impl Flow {
    pub fn new(successors: &[Vec<usize>]) -> Self {
        let count = successors.len();
        let mut flow = Self {
            order: Vec::new(),
            predecessors: vec![Vec::new(); count],
            position: vec![usize::MAX; count],
            loop_end: vec![None; count],
        };
        for (from, targets) in successors.iter().enumerate() {
            targets
                .iter()
                .for_each(|&to| flow.predecessors[to].push(from));
        }
        flow.arrange(successors, &[0], vec![true; count]);
        for block in 0..count {
            if flow.position[block] == usize::MAX {
                flow.append(block);
            }
        }
        flow
    }

    fn append(&mut self, block: usize) {
        self.position[block] = self.order.len();
        self.order.push(Place::Block(block));
    }

    /// Appends the blocks `within` a region that its `entries` reach: each strongly connected
    /// component in turn (found as Kosaraju does), and a loop's body in the same way.
    fn arrange(&mut self, successors: &[Vec<usize>], entries: &[usize], within: Vec<bool>) {
        let finished = postorder(successors, entries, within);
        let mut unplaced = membership(successors.len(), &finished);
        for &head in finished.iter().rev() {
            if !std::mem::take(&mut unplaced[head]) {
                continue;
            }
            let (mut body, mut pending) = (Vec::new(), vec![head]);
            while let Some(block) = pending.pop() {
                for &from in &self.predecessors[block] {
                    if std::mem::take(&mut unplaced[from]) {
                        body.push(from);
                        pending.push(from);
                    }
                }
            }
            self.append(head);
            if !body.is_empty() || successors[head].contains(&head) {
                self.arrange(
                    successors,
                    &successors[head],
                    membership(successors.len(), &body),
                );
                self.loop_end[head] = Some(self.order.len());
                self.order.push(Place::LoopEnd(head));
            }
        }
    }

    /// For each block, whether it is one of `goals` or leads to one.
    pub fn leading_to(&self, goals: Vec<bool>) -> Vec<bool> {
        let count = goals.len();
        let goals: Vec<_> = (0..count).filter(|&block| goals[block]).collect();
        membership(
            count,
            &postorder(&self.predecessors, &goals, vec![true; count]),
        )
    }

    /// For each block, the places that some lanes may run while others already stand at the block:
    /// those between it and its immediate dominator.
    pub fn detours(&self) -> Vec<Range<usize>> {
        // Dominators are kept as positions, and only forward edges count.
        let mut dominator = vec![0; self.order.len()];
        for (at, &place) in self.order.iter().enumerate() {
            let Place::Block(block) = place else { continue };
            let sources = self.predecessors[block]
                .iter()
                .map(|&from| self.position[from]);
            let common = sources
                .filter(|&from| from < at)
                .reduce(|mut left, mut right| {
                    while left != right {
                        (left, right) = (left.min(right), dominator[left.max(right)]);
                    }
                    left
                });
            dominator[at] = common.unwrap_or(0);
        }
        self.position
            .iter()
            .map(|&at| (dominator[at] + 1).min(at)..at)
            .collect()
    }
}

fn membership(count: usize, members: &[usize]) -> Vec<bool> {
    let mut is_member = vec![false; count];
    members.iter().for_each(|&block| is_member[block] = true);
    is_member
}

fn postorder(successors: &[Vec<usize>], entries: &[usize], mut unseen: Vec<bool>) -> Vec<usize> {
    let mut finished = Vec::new();
    // The last successor is searched first, so that the reversed order follows the source.
    let mut stack = vec![(None, entries.iter())];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.next_back() {
            Some(&next) if std::mem::take(&mut unseen[next]) => {
                stack.push((Some(next), successors[next].iter()));
            }
            Some(_) => {}
            None => {
                finished.extend(*block);
                stack.pop();
            }
        }
    }
    finished
}

#[cfg(test)]
mod tests {
    use super::Flow;
    use super::Place::{Block, LoopEnd};

    #[test]
    fn a_loop_ends_before_any_of_its_exits() {
        // 1 leaves to 2 or goes on to 3, which repeats or leaves to 4.
        let flow = Flow::new(&[vec![1], vec![2, 3], vec![4], vec![1, 4], vec![]]);
        let expected = [Block(0), Block(1), Block(3), LoopEnd(1), Block(2), Block(4)];
        assert_eq!(flow.order, expected);
        assert_eq!(flow.detours()[2], 2..4);
    }

    #[test]
    fn both_arms_are_a_detour_for_their_join() {
        let flow = Flow::new(&[vec![1, 2], vec![3], vec![3], vec![]]);
        assert_eq!(flow.detours(), [0..0, 1..1, 1..2, 1..3]);
    }

    #[test]
    fn loops_nest_and_may_have_two_entries() {
        let flow = Flow::new(&[vec![1, 3], vec![2], vec![2, 3], vec![1, 4], vec![], vec![4]]);
        let inner = [Block(2), LoopEnd(2)];
        let outer = [&[Block(3), Block(1)], &inner[..], &[LoopEnd(3)]].concat();
        assert_eq!(
            flow.order,
            [&[Block(0)], &outer[..], &[Block(4), Block(5)]].concat()
        );
    }
}
