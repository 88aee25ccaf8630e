//! Makes a guarded store wait for the loads that come before it. LLVM 22 and 23 need it.
//!
//! When openmp-opt makes a generic kernel SPMD, all threads run the serial code, and only thread 0
//! its stores. A barrier follows each such guard, but none precedes it. In `old = counter++`, a slow
//! thread can therefore read the new value.

use std::collections::{HashMap, HashSet};

use devicertl_abi::entry_points::{ALIGNED_BARRIER, HARDWARE_THREAD, TARGET_INIT, parallel};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMLoad};
use devicertl_llvm::{Block, Builder, Module, Value};

use crate::ir::branches::branches_on_result;
use crate::ir::loops::predecessors;
use crate::ir::queries::{calls, calls_of};
use crate::ir::remark::edit_each;
use crate::ir::roots::{is_runtime, roots};

/// `if (thread == 0) { guarded }; barrier`, as openmp-opt writes it.
struct Guard {
    thread: Value,
    guarded: Block,
    barrier: Value,
}

impl Guard {
    fn of(thread: Value) -> Option<Self> {
        let barrier = (thread.users().into_iter()).find(|&it| calls(it, ALIGNED_BARRIER))?;
        let guarded = branches_on_result(thread).first()?.block().successors()[0];
        Some(Self {
            thread,
            guarded,
            barrier,
        })
    }
}

/// Runs just after openmp-opt.
pub fn wait_for_readers(module: &Module) {
    let threads = calls_of(module, HARDWARE_THREAD).into_iter();
    let guards: Vec<_> = threads.filter_map(Guard::of).collect();
    let guarded = guards.iter().map(|it| it.guarded).collect();
    let mut flow = HashMap::new();
    for guard in guards {
        let function = guard.thread.block().function();
        let flow = flow
            .entry(function)
            .or_insert_with(|| predecessors(function));
        let remark = "made a store of the serial code wait for the threads that read before it";
        edit_each([guard.thread], remark, |thread| {
            follows_a_read(thread, flow, &guarded).then(|| {
                let barrier = guard.barrier.duplicate();
                barrier.set_operand(1, thread.type_of().zero());
                Builder::before(thread).insert(barrier);
            })
        });
    }
}

/// Whether, since the last barrier, a thread other than 0 may have read memory to some effect.
fn follows_a_read(
    start: Value,
    predecessors: &HashMap<Block, Vec<Block>>,
    guarded: &HashSet<Block>,
) -> bool {
    let (mut seen, mut waiting) = (HashSet::new(), vec![start]);
    while let Some(end) = waiting.pop() {
        let mut earlier = end.block().instructions();
        earlier.truncate(earlier.iter().position(|&it| it == end).unwrap_or(0));
        let barrier = earlier.iter().rposition(|&it| synchronises(it));
        let since = &earlier[barrier.map_or(0, |at| at + 1)..];
        if since.iter().any(|&it| reads(it, guarded)) {
            return true;
        }
        if barrier.is_none() {
            // At a function's entry, nothing is known of what its caller has read.
            let Some(before) = predecessors.get(&end.block()).filter(|it| !it.is_empty()) else {
                return true;
            };
            let new = before.iter().filter(|&&it| seen.insert(it));
            waiting.extend(new.map(|it| it.terminator()));
        }
    }
    false
}

fn synchronises(instruction: Value) -> bool {
    let mut barriers = [ALIGNED_BARRIER, parallel::NAME, TARGET_INIT].into_iter();
    barriers.any(|name| calls(instruction, name))
}

fn reads(instruction: Value, guarded: &HashSet<Block>) -> bool {
    let is_common = |address| {
        let is_own = |it: Value| it.opcode() == Some(LLVMAlloca);
        !roots(address).into_iter().all(is_own)
    };
    match (instruction.opcode(), instruction.callee()) {
        (Some(LLVMLoad), _) => is_common(instruction.operand(0)) && matters(instruction, guarded),
        _ if calls(instruction, "llvm.memcpy") || calls(instruction, "llvm.memmove") => {
            is_common(instruction.operand(1))
        }
        (_, Some(callee)) => !calls(instruction, "llvm.") && !is_runtime(callee),
        _ => false,
    }
}

/// Whether `value` has an effect on a thread other than 0.
fn matters(value: Value, guarded: &HashSet<Block>) -> bool {
    let (mut seen, mut waiting) = (HashSet::new(), value.users());
    while let Some(user) = waiting.pop() {
        if guarded.contains(&user.block()) || !seen.insert(user) {
            continue;
        }
        // A store or a branch has no users, and a load through a wrong address may fault.
        let is_call = user.callee().is_some() && !calls(user, "llvm.");
        if is_call || user.opcode() == Some(LLVMLoad) || user.users().is_empty() {
            return true;
        }
        waiting.extend(user.users());
    }
    false
}
