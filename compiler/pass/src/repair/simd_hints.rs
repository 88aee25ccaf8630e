//! Withdraws the demand to vectorise a GPU's `simd` loops.
//!
//! A GPU's lanes are its threads. The vectoriser can do nothing for such a loop, and warns of that.
//! It warns as well about the host's version of the region, which was not written for the host's
//! lanes. That version is still vectorised where the optimiser sees a gain.

use devicertl_abi::symbols::KERNEL_PREFIX;
use devicertl_llvm::{Block, Module, Value};

use crate::ir::queries::is_gpu;
use crate::ir::remark::edit_each;

const DEMANDS: [&str; 2] = ["llvm.loop.vectorize.enable", "llvm.loop.vectorize.width"];

pub fn withdraw(module: &Module) -> bool {
    let mut functions = module.functions();
    functions.retain(|it| is_gpu(module) || it.name().starts_with(KERNEL_PREFIX));
    let blocks = functions.into_iter().flat_map(Value::blocks);
    let remark = "left the `simd` loop to the GPU's threads";
    edit_each(blocks.map(Block::terminator), remark, |latch| {
        let is_demand = |hint: &String| DEMANDS.contains(&hint.as_str());
        let demands = latch.loop_hints().iter().any(is_demand);
        demands.then(|| latch.edit_loop_hints(&DEMANDS, &[]))
    })
}
