//! Puts the calls of the simulator into each function.
//!
//! Places are numbered in the order of [`Flow`], and a lane records the number of each call that it
//! is in. So the simulator can tell which lanes of a wavefront are behind, and run those first.

use std::collections::{HashMap, HashSet};
use std::mem::offset_of;

use devicertl_llvm::{Block, Builder, Module, Opcode, Ordering, Value};
use devicertl_virtual_abi::{Model, Op, Registers, SMALL_FRAME_BYTES};

use crate::flow::{Flow, Place};
use crate::helpers::{Helpers, Site};
use crate::intrinsics::{self, Meaning};
use crate::{accesses, symbols};

/// Instruments every function of `module`.
pub fn module(module: &Module, model: Model) {
    let functions = symbols::definitions(module);
    let mut pass = Pass {
        module,
        lockstep: model.is_lockstep(),
        turning_functions: turning_functions(&functions),
        helpers: Helpers::define(module),
        numbered: 0,
        can_return: true,
    };
    for function in functions {
        pass.function(function);
    }
}

/// Whether the order of lanes matters at `instruction` itself.
fn is_turning_point(instruction: Value) -> bool {
    is_simulated_turn(instruction)
        || instruction.opcode() == Some(Opcode::LLVMFence)
        || accesses::is_indirect_call(instruction)
}

fn is_simulated_turn(instruction: Value) -> bool {
    let meaning = intrinsics::meaning(instruction);
    matches!(meaning, Some(Meaning::Simulated(op, _)) if op.is_turning_point())
        || accesses::polled(instruction).is_some()
}

/// Whether lanes take a turn anyway before `instructions` use memory.
fn turn_comes_first<'a>(mut instructions: impl Iterator<Item = &'a Value>) -> bool {
    let first = instructions.find(|&&instruction| accesses::uses_memory(instruction));
    first.is_some_and(|&instruction| is_simulated_turn(instruction))
}

/// The functions that have a turning point, or call one that has.
fn turning_functions(functions: &[Value]) -> HashSet<Value> {
    let mut pending = functions.to_vec();
    pending.retain(|function| function.instructions().into_iter().any(is_turning_point));
    let mut found = HashSet::new();
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(function.calls().iter().map(|call| call.block().function()));
        }
    }
    found
}

struct Pass<'a> {
    module: &'a Module,
    lockstep: bool,
    turning_functions: HashSet<Value>,
    helpers: Helpers,
    /// The places numbered so far.
    numbered: u64,
    /// Whether the function can return from the place that is being numbered.
    can_return: bool,
}

impl Pass<'_> {
    fn next_site(&mut self, within: Site) -> Site {
        self.numbered += 1;
        // Lanes on their way to a trap count as furthest behind, so that the trap is what is
        // reported, and not their absence from the next barrier.
        let number = u64::from(self.can_return) << 31 | self.numbered;
        let number = self.module.context().int(32).constant(number);
        Site { number, ..within }
    }

    fn function(&mut self, function: Value) {
        let blocks = function.blocks();
        let index: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let targets = |block: &Block| block.successors().iter().map(|to| index[to]).collect();
        let flow = Flow::new(&blocks.iter().map(targets).collect::<Vec<_>>());
        let mut bodies: Vec<_> = blocks.iter().map(|block| block.instructions()).collect();
        for body in &mut bodies {
            body.retain(|instruction| instruction.opcode() != Some(Opcode::LLVMPHI));
        }
        let turns = self.turns(&flow, &bodies);
        let detours = flow.detours();
        let returns = |body: &Vec<Value>| body[body.len() - 1].opcode() == Some(Opcode::LLVMRet);
        let can_return = flow.leading_to(bodies.iter().map(returns).collect());
        let frame = self.prologue(&mut bodies[0]);

        let mut loop_starts = HashMap::new();
        for (at, &place) in flow.order.iter().enumerate() {
            let (Place::Block(block) | Place::LoopEnd(block)) = place;
            self.can_return = can_return[block];
            let site = self.next_site(frame);
            match place {
                Place::Block(block) => {
                    let body = &bodies[block];
                    let code = Builder::before(body[0]);
                    if let Some(end) = flow.loop_end[block] {
                        let number = Builder::at_start(blocks[block]).phi(site.number.type_of());
                        loop_starts.insert(block, (number, site.number));
                        self.start_iteration(&code, Site { number, ..site }, turns[end]);
                    } else if turns[detours[block].clone()].contains(&true) {
                        self.meet(&code, site, body);
                    }
                    self.block(frame, body);
                }
                // A lane that repeats a loop is ahead of all that are still in the iteration.
                Place::LoopEnd(head) => {
                    let (phi, start) = loop_starts[&head];
                    for &from in &flow.predecessors[head] {
                        let repeats = (flow.position[head]..at).contains(&flow.position[from]);
                        phi.add_incoming(if repeats { site.number } else { start }, blocks[from]);
                    }
                }
            }
        }
    }

    /// For each place of `flow`, whether lanes in lockstep take a turn there.
    fn turns(&self, flow: &Flow, bodies: &[Vec<Value>]) -> Vec<bool> {
        let may_turn = |&instruction: &Value| {
            let callee = instruction.callee();
            is_turning_point(instruction)
                || callee.is_some_and(|f| self.turning_functions.contains(&f))
        };
        let mut turns = Vec::new();
        for &place in &flow.order {
            turns.push(match place {
                Place::Block(block) => self.lockstep && bodies[block].iter().any(may_turn),
                Place::LoopEnd(head) => turns[flow.position[head]..].contains(&true),
            });
        }
        turns
    }

    /// Finds the registers and checks the stack. Takes the variables out of `entry`.
    fn prologue(&mut self, entry: &mut Vec<Value>) -> Site {
        let is_fixed = |i: &mut Value| {
            i.opcode() == Some(Opcode::LLVMAlloca) && i.operand(0).as_int().is_some()
        };
        let variables: Vec<_> = entry.extract_if(.., is_fixed).collect();
        let sizes = variables
            .iter()
            .map(|&v| self.element_size(v) * v.operand(0).as_int().unwrap_or(0) as u64);
        let bytes: u64 = sizes.sum();

        let is_small = bytes <= SMALL_FRAME_BYTES;
        if is_small {
            let code = Builder::before(entry[0]);
            variables.iter().for_each(|&variable| code.take(variable));
            // A debugger stops at a function's first line, and expects its parameters in place.
            entry.drain(
                ..entry
                    .iter()
                    .take_while(|&&i| accesses::saves_a_parameter(i))
                    .count(),
            );
        }
        let code = Builder::before(entry[0]);
        if let Some(&first) = entry.iter().find(|it| it.source_line().is_some()) {
            code.locate_at(first);
        }
        let global = [self.helpers.registers];
        let registers = code.call_named(
            self.module,
            "llvm.threadlocal.address.p0",
            code.pointer(),
            &global,
        );
        let entry = code.load_at(code.pointer(), registers, offset_of!(Registers, path_end));
        let site = self.next_site(Site {
            registers,
            entry,
            number: entry,
        });
        self.helpers.check_stack(
            &code,
            site,
            code.word().constant(if is_small { 0 } else { bytes }),
        );
        if !is_small {
            // After the check they are no longer in the first block, so not part of the fixed frame.
            variables.iter().for_each(|&variable| code.take(variable));
        }
        site
    }

    fn element_size(&self, alloca: Value) -> u64 {
        self.module.size_of(alloca.allocated_type())
    }

    fn start_iteration(&self, code: &Builder, site: Site, has_turns: bool) {
        if has_turns {
            self.helpers.simulate(code, site, Op::Turn, &[]);
        } else {
            self.helpers.spend_fuel(code, site);
        }
    }

    /// Holds lanes in lockstep back until those behind them have caught up.
    fn meet(&self, code: &Builder, site: Site, following: &[Value]) {
        if self.lockstep && !turn_comes_first(following.iter()) {
            self.helpers.simulate(code, site, Op::Turn, &[]);
        }
    }

    fn block(&mut self, frame: Site, body: &[Value]) {
        // Whether memory was used since the last turn.
        let mut used_memory = true;
        for (index, &instruction) in body.iter().enumerate() {
            let following = &body[index + 1..];
            let site = self.next_site(frame);
            if instruction.opcode() == Some(Opcode::LLVMFence) && used_memory {
                self.meet(&Builder::before(instruction), site, following);
                used_memory = false;
            } else if accesses::is_indirect_call(instruction) {
                // Lanes may have called different functions.
                let after = self.next_site(frame);
                self.meet(&Builder::before(following[0]), after, following);
            }
            if accesses::uses_memory(instruction) {
                used_memory = !is_simulated_turn(instruction) || instruction.callee().is_none();
            }
            self.instruction(site, instruction);
        }
    }

    fn instruction(&self, site: Site, instruction: Value) {
        let (code, helpers) = (Builder::before(instruction), &self.helpers);
        if let Some(meaning) = intrinsics::meaning(instruction) {
            return self.replace(&code, site, instruction, meaning);
        }
        accesses::watch(self.module, helpers, site, instruction, self.lockstep);
        match instruction.opcode() {
            Some(Opcode::LLVMAlloca) => {
                let each = code.word().constant(self.element_size(instruction));
                let bytes =
                    code.binary(Opcode::LLVMMul, code.as_word(instruction.operand(0)), each);
                helpers.check_stack(&code, site, bytes);
            }
            Some(Opcode::LLVMUnreachable) => {
                helpers.simulate(&code, site, Op::Unreachable, &[]);
            }
            _ => {}
        }
        let is_defined = |callee: Value| callee.is_function() && !callee.is_declaration();
        if accesses::is_indirect_call(instruction) || instruction.callee().is_some_and(is_defined) {
            site.record(&code);
        }
    }

    fn replace(&self, code: &Builder, site: Site, call: Value, meaning: Meaning) {
        match meaning {
            Meaning::Simulated(op, _)
                if self.helpers.simulate_if(code, site, op, &call.arguments()) => {}
            Meaning::Simulated(op, constant) => {
                let constant = constant.map(|value| code.word().constant(value));
                let given = call
                    .arguments()
                    .into_iter()
                    .map(|value| code.as_word(value));
                let words: Vec<_> = constant.into_iter().chain(given).collect();
                let result = self.helpers.simulate(code, site, op, &words);
                if !call.type_of().is_void() {
                    call.replace_uses_with(code.word_as(result, call.type_of()));
                }
            }
            Meaning::Fence => code.fence(Ordering::LLVMAtomicOrderingSequentiallyConsistent, ""),
            Meaning::Hint if call.type_of().is_void() => {}
            Meaning::Hint => call.replace_uses_with(call.operand(0)),
        }
        call.erase();
    }
}
