//! Keeps a kernel generic if a region may share a variable that is still on the stack, as when the
//! procedure with the region is in another file than its caller.
//!
//! The main thread can run such a region alone. In a kernel that openmp-opt made SPMD, each thread
//! would have its own copy of the variable. An unknown call stops openmp-opt from doing that.

use devicertl_llvm::Opcode::LLVMAlloca;
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::environment::generic_kernels;
use crate::ir::queries::calls_of;
use crate::ir::region::closed_regions;
use crate::ir::serial_code::{called_from, start};
use crate::ir::uses::{Access, uses};

/// The function that such a kernel calls while openmp-opt runs.
const OBSTACLE: &str = "devicertl.stay_generic";

pub fn add_obstacles(module: &Module) {
    for kernel in generic_kernels(module) {
        let functions = called_from(vec![kernel]);
        let mut instructions = functions.iter().flat_map(|it| it.instructions());
        if functions.iter().any(|&it| !closed_regions(it).is_empty())
            && instructions.any(may_be_shared)
        {
            Builder::before(start(kernel)).call_named(
                module,
                OBSTACLE,
                module.context().void(),
                &[],
            );
        }
    }
}

fn may_be_shared(variable: Value) -> bool {
    let leaves = |access| matches!(access, Access::Share | Access::Escape);
    variable.opcode() == Some(LLVMAlloca) && uses(variable).iter().any(|it| leaves(it.access))
}

pub fn remove_obstacles(module: &Module) {
    calls_of(module, OBSTACLE)
        .into_iter()
        .for_each(Value::erase);
}
