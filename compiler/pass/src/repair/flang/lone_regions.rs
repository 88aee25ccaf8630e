//! Keeps a kernel generic if one of its regions shares variables that had to stay on the stack.
//!
//! The main thread can run such a region alone. In a kernel that openmp-opt made SPMD, every thread
//! would run it on copies of its own. An unknown call beside the region stops openmp-opt from that.

use devicertl_abi::entry_points::parallel;
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::queries::calls_of;

/// The region's metadata, and the function that it calls while openmp-opt runs.
const MARK: &str = "devicertl.lone";

pub fn mark(region: Value) {
    region.annotate(MARK, &[]);
}

pub fn add_obstacles(module: &Module) {
    for region in calls_of(module, parallel::NAME) {
        if region.metadata(MARK).is_some() {
            Builder::before(region).call_named(module, MARK, module.context().void(), &[]);
        }
    }
}

pub fn remove_obstacles(module: &Module) {
    calls_of(module, MARK).into_iter().for_each(Value::erase);
}
