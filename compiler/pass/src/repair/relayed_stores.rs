//! Makes a team's release wait for its stores to device memory, on AMD's gfx9.
//!
//! There a team's release waits only for team-shared memory, and a device's release only for the stores
//! of its own wavefront. So in "all store; barrier; thread 0 sets a flag with `release`", the flag
//! could reach another team before the other wavefronts' stores.

use devicertl_llvm::Opcode::{LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMFence, LLVMStore};
use devicertl_llvm::Ordering::{
    LLVMAtomicOrderingAcquireRelease as AcquireRelease, LLVMAtomicOrderingRelease as Release,
    LLVMAtomicOrderingSequentiallyConsistent as Sequential,
};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::remark::edit_each;

/// gfx9's operand for `s_waitcnt vmcnt(0)`, with the other counters at their limits.
const NO_DEVICE_MEMORY_ACCESS: u64 = 0x0f70;

pub fn wait_for_them(module: &Module) -> bool {
    let is_for_gfx9 =
        |it: &Value| (it.text_attribute("target-cpu")).is_some_and(|it| it.starts_with("gfx9"));
    let functions = module.functions().into_iter().filter(is_for_gfx9);
    let releases: Vec<_> = functions
        .flat_map(Value::instructions)
        .filter(|&it| is_release(it))
        .collect();
    if !releases
        .iter()
        .any(|it| it.has_scope("agent") || it.has_scope(""))
    {
        return false;
    }
    let is_of_team = |it: &Value| it.opcode() == Some(LLVMFence) && it.has_scope("workgroup");
    let context = module.context();
    let remark = "made a team's release wait for its stores to device memory";
    edit_each(releases.into_iter().filter(is_of_team), remark, |fence| {
        let counts = context.int(32).constant(NO_DEVICE_MEMORY_ACCESS);
        Builder::after(fence).call(module.intrinsic("llvm.amdgcn.s.waitcnt"), &[counts]);
        Some(())
    })
}

fn is_release(instruction: Value) -> bool {
    matches!(
        instruction.opcode(),
        Some(LLVMFence | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg)
    ) && matches!(
        instruction.ordering(),
        Release | AcquireRelease | Sequential
    )
}
