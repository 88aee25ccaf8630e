//! Removes what is left of the runtime in a kernel that turned out not to need it.
//!
//! Once every read of the team's state is folded, the writes remain, with their team-shared memory
//! and their barriers. The barrier at the end keeps a team's finished warps on the multiprocessor.

use std::collections::{HashMap, HashSet};

use devicertl_llvm::Opcode::{
    LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMCall, LLVMFence, LLVMGetElementPtr, LLVMLoad, LLVMStore,
};
use devicertl_llvm::{Block, Module, Place, Value};

use crate::ir::loops::predecessors;
use crate::ir::queries::{calls, is_nvidia, kernels};
use crate::ir::remark::edit_each;

const TEAM_SHARED: u32 = 3;
const BARRIER: &str = "llvm.nvvm.barrier.cta.sync.aligned.all";

pub fn remove(module: &Module) -> bool {
    if !is_nvidia(module) {
        return false;
    }
    let mut unread = unread_stores(module);
    let remark = "removed the team's unused state and barriers";
    edit_each(kernels(module), remark, |kernel| {
        let calls_function = |it: &Value| it.callee().is_some() && !calls(*it, "llvm.");
        let has_calls = kernel.instructions().iter().any(calls_function);
        let stores = unread.remove(&kernel).filter(|_| !has_calls);
        let stores = stores.unwrap_or_default();
        stores.iter().copied().for_each(Value::erase);
        let barriers = idle_barriers(kernel).unwrap_or_default();
        barriers.iter().copied().for_each(Value::erase);
        let is_edited = !(stores.is_empty() && barriers.is_empty());
        is_edited.then(|| kernel.run_passes("adce,simplifycfg"))
    })
}

/// By function, its stores to the team-shared variables that it does not load.
fn unread_stores(module: &Module) -> HashMap<Value, Vec<Value>> {
    let mut unread = HashMap::<_, Vec<_>>::new();
    for variable in module.globals() {
        if variable.type_of().address_space() != Some(TEAM_SHARED) || !variable.is_private() {
            continue;
        }
        let function = |instruction: &Value| instruction.block().function();
        let (stores, others): (Vec<_>, Vec<_>) = uses(variable)
            .into_iter()
            .partition(|&(_, is_store)| is_store);
        // An address in a constant, such as a table's, is within every function's reach.
        if others.iter().all(|(user, _)| user.opcode().is_some()) {
            let readers: HashSet<_> = others.iter().map(|(user, _)| function(user)).collect();
            for (store, _) in stores {
                if !readers.contains(&function(&store)) {
                    unread.entry(function(&store)).or_default().push(store);
                }
            }
        }
    }
    unread
}

/// The final users of an address, and whether each is a plain store to it.
fn uses(address: Value) -> Vec<(Value, bool)> {
    let uses_of = |user: Value| {
        if user.operation() == Some(LLVMGetElementPtr) || user.is_constant_expression() {
            return uses(user);
        }
        let is_store = user.opcode() == Some(LLVMStore) && user.operand(0) != address;
        vec![(user, is_store && !user.is_volatile())]
    };
    address.users().into_iter().flat_map(uses_of).collect()
}

/// The barriers that have no access to memory before them, or none after. `None` unless the kernel
/// has only such barriers and those that follow mere loads, so that it cannot be exchanging data.
fn idle_barriers(kernel: Value) -> Option<Vec<Value>> {
    let mut all = kernel.instructions();
    all.retain(|&it| touches_memory(it));
    let predecessors = predecessors(kernel);
    let earlier = |block| predecessors[&block].clone();
    let (mut idle, mut opening, mut closing) = (Vec::new(), Vec::new(), Vec::new());
    for barrier in all.into_iter().filter(|&it| calls(it, BARRIER)) {
        let neighbours = barrier.block().instructions();
        let place = neighbours.iter().position(|&it| it == barrier)?;
        let before = accesses(&neighbours[..place], barrier.block(), earlier);
        let after = accesses(&neighbours[place + 1..], barrier.block(), Block::successors);
        let is_harmless = |&it: &Value| it.opcode() == Some(LLVMLoad) || calls(it, BARRIER);
        if after.is_empty() {
            idle.push(barrier);
            closing.push(before);
        } else if before.iter().all(is_harmless) {
            idle.extend(
                before
                    .iter()
                    .all(|&it| calls(it, BARRIER))
                    .then_some(barrier),
            );
            opening.push(barrier);
        } else {
            return None;
        }
    }
    // Threads on the two sides of a branch may meet at different barriers.
    let follows_all = |before: &Vec<Value>| opening.iter().all(|it| before.contains(it));
    closing.iter().all(follows_all).then_some(idle)
}

/// What touches memory in `nearby`, and in the blocks to which `step` leads from `start`.
fn accesses(nearby: &[Value], start: Block, step: impl Fn(Block) -> Vec<Block>) -> Vec<Value> {
    let (mut found, mut seen, mut waiting) = (nearby.to_vec(), HashSet::new(), step(start));
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            found.extend(block.instructions());
            waiting.extend(step(block));
        }
    }
    found.retain(|&it| touches_memory(it));
    found
}

fn touches_memory(instruction: Value) -> bool {
    match instruction.opcode() {
        Some(LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence) => true,
        Some(LLVMCall) => {
            let is_pure = |callee: Value| {
                callee.is_function() && callee.has_attribute(Place::Function, "speculatable")
            };
            !(instruction.callee().is_some_and(is_pure)
                || calls(instruction, "llvm.assume")
                || calls(instruction, "llvm.lifetime."))
        }
        _ => false,
    }
}
