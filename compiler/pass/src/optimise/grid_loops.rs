//! Keeps a loop over the whole grid from costing registers.
//!
//! A launch gives each thread only a few iterations of such a loop. Yet the optimiser would unroll
//! it, and move all that the iterations have in common ahead of it, where each value holds a
//! register throughout.

use devicertl_abi::entry_points::static_loop::DISTRIBUTE_FOR;
use devicertl_abi::launch_hint::Work;
use devicertl_llvm::{Module, Value};

use super::free_shape::work_of;
use crate::ir::loops::back_edges;

/// `latch` is the backward branch of `kernel`'s loop.
pub fn keep_plain(kernel: Value, latch: Value) {
    if work_of(kernel) == Some(Work::LOOP) {
        latch.edit_loop_hints(&[], &["llvm.licm.disable", "llvm.loop.unroll.disable"]);
    }
}

/// flang's loops are the runtime's, so `kernel` must be alone in its module.
pub fn keep_flangs_plain(module: &Module, kernel: Value) {
    let mut functions = module.functions();
    functions.retain(|function| function.name().starts_with(DISTRIBUTE_FOR));
    for edge in functions.into_iter().flat_map(back_edges) {
        keep_plain(kernel, edge.latch.terminator());
    }
}
