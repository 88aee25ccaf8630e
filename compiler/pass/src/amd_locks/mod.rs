//! AMD lock serialisation: the lanes of a wavefront take a lock one at a time, each in its turn.
//!
//! Lanes in lockstep return from `omp_set_lock` together or not at all, so the one that wins could
//! never reach its release. The code from each acquire on is therefore copied into a loop that runs
//! it for one lane at a time. A lane's turn ends when it holds no more locks than it began with. It
//! also ends at a barrier, which a lane must not reach alone: if a neighbour wants the same lock
//! before that barrier, the program is a deadlock on any device.

mod calls;
mod counter;
mod held;
mod instructions;
mod pointers;
mod region;
mod rewrite;
mod stops;

use devicertl_llvm::Module;

use crate::ir::queries::is_amd;
use crate::ir::remark::edit_each;
use calls::Calls;
use counter::Counter;
use region::Plan;
pub use stops::stop_in_place;

/// Needs the whole program, in which the runtime's entry points are still calls.
pub fn serialise_lanes(module: &Module) -> bool {
    if !is_amd(module) {
        return false;
    }
    pointers::wrap_lock_routines(module);
    let calls = Calls::study(module);
    let sees_every_acquire = calls::sees_every_lock_call(module);
    let plans: Vec<_> = calls
        .lock_users()
        .filter_map(|function| Plan::prepare(function, &calls))
        .collect();
    let needs_counter = plans.iter().any(Plan::needs_counter);
    let counter = needs_counter.then(|| Counter::install(module, &calls));
    for plan in &plans {
        edit_each(
            [plan.function],
            "serialised a wavefront's lanes at each lock",
            |_| {
                rewrite::apply(module, plan, counter.as_ref());
                Some(())
            },
        );
    }
    // The runtime then leaves out its own way with several lanes, and the message in it.
    let promise = module.global("__devicertl_lanes_take_turns");
    if let Some(promise) = promise.filter(|_| sees_every_acquire) {
        promise.set_initializer(promise.value_type().constant(1));
    }
    true
}
