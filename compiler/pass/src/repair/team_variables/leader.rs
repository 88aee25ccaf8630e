//! Has a team's first thread, its leader, do the writing around the region.

use devicertl_abi::entry_points::{ALIGNED_BARRIER, HARDWARE_THREAD, teams_reduce};
use devicertl_llvm::AtomicOperation::LLVMAtomicRMWBinOpXchg;
use devicertl_llvm::IntPredicate::LLVMIntEQ;
use devicertl_llvm::Opcode::{LLVMAnd, LLVMGetElementPtr, LLVMStore};
use devicertl_llvm::{Builder, Module, Value, release};

use super::plan::{Plan, Step};
use crate::ir::address::origin;
use crate::ir::branches::{branches_on_result, only_if};
use crate::ir::globalized::{bytes_of, team_variable};
use crate::ir::queries::users_by;

pub fn divide_work(module: &Module, plan: &Plan) {
    for steps in &plan.steps {
        // The threads read after the leader's earlier writes, and before its later ones.
        for run in steps.chunk_by(|a, b| a.1 == b.1) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            if run[0].1 == Step::Together {
                barrier(module, &Builder::before(first));
                let is_also_written = steps.contains(&(last, Step::Alone));
                if last != last.block().terminator() && !is_also_written {
                    barrier(module, &Builder::after(last));
                }
            }
        }
    }
    for &reduction in &plan.reductions {
        reduce_own_copies(module, reduction, &plan.shared);
    }
    for &branch in &plan.copy_outs {
        elect_one(module, branch);
    }
    for &(instruction, step) in plan.steps.iter().flatten() {
        if step == Step::Alone {
            if !instruction.type_of().is_void() {
                instruction.replace_uses_with(instruction.type_of().zero());
            }
            as_leader(module, instruction).take(instruction);
        }
    }
}

/// A position, just before `next`, that only the leader reaches.
pub fn as_leader(module: &Module, next: Value) -> Builder {
    let code = Builder::before(next);
    let thread = thread(module, &code);
    only_if(
        code.compare(thread, LLVMIntEQ, thread.type_of().zero()),
        next,
    )
}

fn thread(module: &Module, code: &Builder) -> Value {
    code.call_named(module, HARDWARE_THREAD, module.context().int(32), &[])
}

pub fn barrier(module: &Module, code: &Builder) {
    let context = module.context();
    let arguments = [context.pointer(0).zero(), context.int(32).zero()];
    code.call_named(module, ALIGNED_BARRIER, context.void(), &arguments);
}

/// The runtime has every thread add up teams' values in the variables of its list, so those must
/// stay the thread's own. The result goes back to the shared variable, where clang's code reads it.
fn reduce_own_copies(module: &Module, reduction: Value, shared: &[Value]) {
    let entries = users_by(
        reduction.operand(teams_reduce::list(release())),
        LLVMGetElementPtr,
    )
    .into_iter();
    for entry in entries.flat_map(|it| users_by(it, LLVMStore)) {
        let (address, variable) = (entry.operand(0), origin(entry.operand(0)));
        if !shared.contains(&variable) {
            continue;
        }
        let own = Builder::variable(reduction, variable.allocated_type(), c"devicertl.reduced");
        own.set_alignment(variable.alignment());
        entry.set_operand(0, Builder::before(entry).cast(own, address.type_of()));
        let (code, alignment) = (Builder::before(reduction), variable.alignment());
        let bytes = bytes_of(module, &code, variable);
        code.copy_aligned(own, address, bytes, alignment);
        for branch in branches_on_result(reduction) {
            let first = branch.block().successors()[0].instructions()[0];
            Builder::before(first).copy_aligned(address, own, bytes, alignment);
        }
    }
}

/// In the team that has the last iteration, the runtime tells one thread so, and merged chunks tell
/// them all. Exactly one of those takes `branch`.
fn elect_one(module: &Module, branch: Value) {
    let (int, is_told) = (module.context().int(32), branch.operand(0));
    let elected = team_variable(module, "devicertl.elected", int, 4);
    let thread = thread(module, &Builder::before(branch));
    only_if(is_told, branch).atomic(LLVMAtomicRMWBinOpXchg, elected, thread, "");
    let code = Builder::before(branch);
    // Every candidate has written its number before any reads the last one.
    barrier(module, &code);
    let winner = code.freeze(code.load(int, elected));
    branch.set_operand(
        0,
        code.binary(LLVMAnd, is_told, code.compare(winner, LLVMIntEQ, thread)),
    );
}
