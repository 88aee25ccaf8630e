//! The loops of an optimised function.

use std::collections::{HashMap, HashSet};

use devicertl_llvm::{Block, Value};

/// A branch from `latch` back to `header`.
#[derive(Clone, Copy)]
pub struct BackEdge {
    pub latch: Block,
    pub header: Block,
}

/// One for each way around each loop.
pub fn back_edges(function: Value) -> Vec<BackEdge> {
    let Some(&entry) = function.blocks().first() else {
        return Vec::new();
    };
    // Depth first. A block maps to whether it is on the path from the entry.
    let (mut edges, mut is_on_path) = (Vec::new(), HashMap::from([(entry, true)]));
    let mut path = vec![(entry, entry.successors())];
    while let Some((latch, rest)) = path.last_mut() {
        let latch = *latch;
        let Some(next) = rest.pop() else {
            is_on_path.insert(latch, false);
            path.pop();
            continue;
        };
        match is_on_path.get(&next) {
            Some(true) => edges.push(BackEdge {
                latch,
                header: next,
            }),
            Some(false) => {}
            None => {
                is_on_path.insert(next, true);
                path.push((next, next.successors()));
            }
        }
    }
    edges
}

/// For each block, those that branch to it.
pub fn predecessors(function: Value) -> HashMap<Block, Vec<Block>> {
    let mut predecessors = HashMap::<_, Vec<_>>::new();
    for block in function.blocks() {
        predecessors.entry(block).or_default();
        for next in block.successors() {
            predecessors.entry(next).or_default().push(block);
        }
    }
    predecessors
}

/// The blocks that lie in any of the loops that `edges` close.
pub fn blocks_in(function: Value, edges: &[BackEdge]) -> HashSet<Block> {
    let predecessors = predecessors(function);
    let blocks_of = |edge: &BackEdge| {
        let (mut blocks, mut waiting) = (HashSet::from([edge.header]), vec![edge.latch]);
        while let Some(block) = waiting.pop() {
            if blocks.insert(block) {
                waiting.extend(&predecessors[&block]);
            }
        }
        blocks
    };
    edges.iter().flat_map(blocks_of).collect()
}
