//! One copy of each `lastprivate` variable for a team of `distribute parallel for`.
//!
//! Clang asks for the team's copy with `__kmpc_alloc_shared`. In an SPMD kernel every thread makes
//! that call and gets a block of its own, so only one block of the team ever holds the last value.
//! The runtime knows which only under the default schedule.

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED, static_init};
use devicertl_llvm::Opcode::{LLVMLoad, LLVMStore};
use devicertl_llvm::{Module, Value};

use crate::ir::environment::spmd_kernels;
use crate::ir::globalized::team_variable;
use crate::ir::queries::{calls, calls_in, calls_in_region};
use crate::ir::remark::edit_each;

/// Team-shared memory is scarce.
const MOST_BYTES: i64 = 2048;

pub fn share_within_team(module: &Module) -> bool {
    let copies = (spmd_kernels(module).into_iter())
        .flat_map(|kernel| calls_in_region(kernel, static_init::DISTRIBUTE))
        .flat_map(|distribute| calls_in(distribute.block().function(), ALLOC_SHARED));
    let remark = "gave the team one copy of a `lastprivate` variable";
    edit_each(copies, remark, |copy| share(module, copy))
}

fn share(module: &Module, copy: Value) -> Option<()> {
    let bytes = copy.operand(0).as_int().filter(|&it| it <= MOST_BYTES)?;
    // Every thread would run a constructor or a destructor on the one object.
    let is_plain = |user: &Value| {
        matches!(user.opcode(), Some(LLVMLoad | LLVMStore))
            || calls(*user, "llvm.mem")
            || calls(*user, FREE_SHARED)
    };
    copy.users().iter().all(is_plain).then_some(())?;

    let contents = module.context().int(8).array(bytes as u64);
    let shared = team_variable(module, "devicertl.lastprivate", contents);
    let frees = copy
        .users()
        .into_iter()
        .filter(|&user| calls(user, FREE_SHARED));
    frees.for_each(Value::erase);
    copy.replace_uses_with(shared);
    copy.erase();
    Some(())
}
