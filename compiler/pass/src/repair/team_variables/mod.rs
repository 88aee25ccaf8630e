//! One copy for a team of each variable that belongs to `target` or `teams`. LLVM 22 and 23 need it.
//!
//! In clang's SPMD kernel every thread runs the code around the parallel region, on variables of its
//! own. That is right, and fastest, while the region only reads them and making them has no effect.
//! Otherwise the variables move to memory of the team, and one thread makes and destroys them.

mod leader;
mod memory;
mod plan;

use devicertl_abi::entry_points::parallel;
use devicertl_llvm::{Module, Value};

use crate::ir::environment::spmd_kernels;
use crate::ir::queries::calls_in_region;
use crate::ir::remark::edit_each;
use crate::ir::serial_code::is_outlined_by_clang;
use plan::Plan;

pub fn share(module: &Module) -> bool {
    let remark = "gave each team one copy of the variables of `target` and `teams`";
    edit_each(spmd_kernels(module), remark, |kernel| {
        share_in(module, kernel)
    })
}

fn share_in(module: &Module, kernel: Value) -> Option<()> {
    let region = *calls_in_region(kernel, parallel::NAME).first()?;
    is_outlined_by_clang(region.operand(parallel::BODY)).then_some(())?;
    let plan = Plan::of(module, kernel)?;
    leader::divide_work(module, &plan);
    memory::move_variables(module, &plan.shared);
    Some(())
}
