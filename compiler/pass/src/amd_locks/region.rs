//! Finds the code that each turn covers.

use std::collections::{HashMap, HashSet};

use devicertl_llvm::{Block, Opcode, Value};

use super::calls::Calls;
use super::held::{Held, spread};
use super::instructions::is;

/// What becomes of a turn along one edge between blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Continues,
    Ends,
    /// The code does not show whether the lane still holds a lock.
    Depends,
}

/// The blocks that one lane runs alone, the acquire's first, each with its edges in order.
pub type Region = Vec<(Block, Vec<Edge>)>;

/// A function's regions. No value in the function passes between blocks, except through memory.
pub struct Plan {
    pub function: Value,
    pub regions: Vec<Region>,
}

impl Plan {
    /// `None`, with the function untouched, if it starts no turn.
    pub fn prepare(function: Value, calls: &Calls) -> Option<Self> {
        let starts_turn = |&call: &Value| calls.change(call).most > 0 && !calls.is_collective(call);
        let acquires: Vec<_> = (function.instructions().into_iter())
            .filter(starts_turn)
            .collect();
        if acquires.is_empty() {
            return None;
        }
        // The first run removes the phis, which splitting would leave naming the wrong blocks.
        function.run_passes("reg2mem");
        for call in function.instructions() {
            if acquires.contains(&call) {
                Block::split_before(call);
            }
            if calls.change(call) != Held::NONE && !calls.decides_branch(call) {
                Block::split_before(call.next());
            }
        }
        function.run_passes("reg2mem");

        // An acquire that is only ever reached within a turn needs none of its own.
        let starts: HashSet<_> = acquires.into_iter().map(Value::block).collect();
        let (mut seen, mut waiting) = (HashSet::new(), vec![function.blocks()[0]]);
        let mut regions = Vec::new();
        while let Some(block) = waiting.pop() {
            if !seen.insert(block) {
                continue;
            } else if starts.contains(&block) {
                let region = region_from(block, calls);
                waiting.extend(exits(&region));
                regions.push(region);
            } else {
                waiting.extend(block.successors());
            }
        }
        Some(Self { function, regions })
    }

    pub fn needs_counter(&self) -> bool {
        let mut blocks = self.regions.iter().flatten();
        blocks.any(|(_, edges)| edges.contains(&Edge::Depends))
    }
}

/// The blocks at which a lane may go on after its turn, each once.
pub fn exits(region: &Region) -> Vec<Block> {
    let mut exits = Vec::new();
    for (block, edges) in region {
        for (next, &edge) in block.successors().into_iter().zip(edges) {
            if edge != Edge::Continues && !exits.contains(&next) {
                exits.push(next);
            }
        }
    }
    exits
}

fn region_from(start: Block, calls: &Calls) -> Region {
    let ends_turn = |block: Block| {
        let mut instructions = block.instructions().into_iter();
        instructions.any(|i| is(i, Opcode::LLVMRet) || calls.is_collective(i))
    };
    let edges = |block: Block, held: Held| {
        let edge = move |(index, next)| {
            let held = held.plus(calls.change_over(block, index));
            let edge = match held {
                Held { most: ..=0, .. } => Edge::Ends,
                _ if ends_turn(next) => Edge::Ends,
                Held { least: ..=0, .. } => Edge::Depends,
                _ => Edge::Continues,
            };
            let least = held.least.max(1);
            (next, Held { least, ..held }, edge)
        };
        block.successors().into_iter().enumerate().map(edge)
    };
    let entering: HashMap<_, _> = spread(start, |block, held| {
        let going_on = edges(block, held).filter(|&(.., edge)| edge != Edge::Ends);
        going_on.map(|(next, held, _)| (next, held)).collect()
    });
    let mut blocks = start.function().blocks();
    blocks.retain(|block| entering.contains_key(block));
    blocks.sort_by_key(|&block| block != start);
    let with_edges = |block| {
        let edges = edges(block, entering[&block]).map(|(.., edge)| edge);
        (block, edges.collect())
    };
    blocks.into_iter().map(with_edges).collect()
}
