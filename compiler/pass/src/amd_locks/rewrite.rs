//! Copies each region into a loop over the lanes.
//!
//! ```text
//! waiting = the active lanes
//! do {
//!     if (this lane is the lowest in waiting) { the copy, which notes the exit that it takes }
//!     the lanes meet
//!     take the lowest out of waiting
//! } while (waiting)
//! each lane goes to its exit
//! ```
//!
//! The original blocks stay, for lanes that reach them without the lock.

use std::collections::HashMap;

use devicertl_llvm::{Block, Builder, IntPredicate, Module, Opcode, Value};

use super::counter::Counter;
use super::instructions::intrinsic;
use super::region::{Edge, Plan, Region, exits};

pub fn apply(module: &Module, plan: &Plan, counter: Option<&Counter>) {
    let mut blocks = plan.function.blocks();
    let mut loops = HashMap::new();
    for region in &plan.regions {
        let turns = Turns::around(module, region);
        turns.fill(region, counter);
        loops.insert(region[0].0, turns.entry);
        blocks.push(turns.dispatch);
    }
    // This comes last, so that no region is copied with another's loop in it.
    for block in blocks {
        for (index, next) in block.successors().into_iter().enumerate() {
            block.set_successor(index, loops.get(&next).copied().unwrap_or(next));
        }
    }
    plan.function.run_passes("unreachableblockelim,mem2reg");
}

/// The loop around one region.
struct Turns {
    entry: Block,
    /// Where a lane's turn begins.
    begin: Block,
    /// Where the lanes meet after each turn.
    meet: Block,
    dispatch: Block,
    exits: Vec<Block>,
    /// The variable that holds an index into `exits`.
    chosen_exit: Value,
}

impl Turns {
    fn around(module: &Module, region: &Region) -> Self {
        let context = module.context();
        let (int, mask) = (context.int(32), context.int(64));
        let (start, function) = (region[0].0, region[0].0.function());
        let [entry, next, begin, meet, dispatch] =
            ["turns", "turns.next", "turn", "turns.meet", "turns.over"]
                .map(|name| function.append_block(name));
        let waiting = Builder::variable(start.terminator(), mask, c"turns.waiting");
        let chosen_exit = Builder::variable(start.terminator(), int, c"turns.exit");
        let call = |code: &Builder, name, of, with: &[_]| intrinsic(module, code, name, of, with);
        let (yes, all) = (context.int(1).constant(1), int.constant(u32::MAX.into()));

        let code = Builder::at_end(entry);
        code.store(call(&code, "amdgcn.ballot.i64", mask, &[yes]), waiting);
        code.store(int.zero(), chosen_exit);
        code.jump(next);

        let code = Builder::at_end(next);
        let low = call(&code, "amdgcn.mbcnt.lo", int, &[all, int.zero()]);
        let lane = call(&code, "amdgcn.mbcnt.hi", int, &[all, low]);
        let lowest = call(&code, "cttz.i64", mask, &[code.load(mask, waiting), yes]);
        let is_mine = code.compare(lane, IntPredicate::LLVMIntEQ, code.resize(lowest, int));
        code.branch(is_mine, begin, meet);

        // LLVM may not copy a convergent call, so it cannot move the turn out of the loop.
        let code = Builder::at_end(meet);
        call(&code, "amdgcn.wave.barrier", context.void(), &[]);
        let lanes = code.load(mask, waiting);
        let less = code.binary(Opcode::LLVMSub, lanes, mask.constant(1));
        let rest = code.binary(Opcode::LLVMAnd, lanes, less);
        code.store(rest, waiting);
        let is_over = code.compare(rest, IntPredicate::LLVMIntEQ, mask.zero());
        code.branch(is_over, dispatch, next);

        let (code, exits) = (Builder::at_end(dispatch), exits(region));
        code.switch(code.load(int, chosen_exit), &exits);
        Self {
            entry,
            begin,
            meet,
            dispatch,
            exits,
            chosen_exit,
        }
    }

    fn fill(&self, region: &Region, counter: Option<&Counter>) {
        let function = self.entry.function();
        let copies: HashMap<_, _> = (region.iter())
            .map(|&(block, _)| (block, copy_of(block, HashMap::new())))
            .collect();
        let code = Builder::at_end(self.begin);
        let depends = region.iter().any(|(_, out)| out.contains(&Edge::Depends));
        let counting = (counter.filter(|_| depends)).map(|counter| (counter, counter.read(&code)));
        code.jump(copies[&region[0].0]);

        for (block, edges) in region {
            for (index, next) in block.successors().into_iter().enumerate() {
                let target = match (edges[index], counting) {
                    (Edge::Ends, _) => self.end_for(next),
                    (Edge::Depends, Some((counter, at_first))) => {
                        let check = function.append_block("turn.check");
                        let code = Builder::at_end(check);
                        let held = code.binary(Opcode::LLVMSub, counter.read(&code), at_first);
                        let holds =
                            code.compare(held, IntPredicate::LLVMIntSGT, held.type_of().zero());
                        code.branch(holds, copies[&next], self.end_for(next));
                        check
                    }
                    _ => copies[&next],
                };
                copies[block].set_successor(index, target);
            }
        }
    }

    /// A block that ends the turn of a lane which is to go on at `exit`.
    fn end_for(&self, exit: Block) -> Block {
        let index = self
            .exits
            .iter()
            .take_while(|&&other| other != exit)
            .count();
        let end = self.entry.function().append_block("turn.end");
        let code = Builder::at_end(end);
        let int = self.chosen_exit.context().int(32);
        code.store(int.constant(index as u64), self.chosen_exit);
        code.jump(self.meet);
        end
    }
}

/// A new block like `block`. An instruction that has one of the `replacements` is not copied.
pub fn copy_of(block: Block, mut replacements: HashMap<Value, Value>) -> Block {
    let copy = block.function().append_block("copy");
    let code = Builder::at_end(copy);
    for original in block.instructions() {
        if replacements.contains_key(&original) {
            continue;
        }
        let instruction = original.duplicate();
        for (index, operand) in (0..).zip(instruction.operands()) {
            if let Some(&replacement) = replacements.get(&operand) {
                instruction.set_operand(index, replacement);
            }
        }
        code.insert(instruction);
        replacements.insert(original, instruction);
    }
    copy
}
