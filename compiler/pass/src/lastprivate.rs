//! One copy of each `lastprivate` variable for a team of `distribute parallel for`.
//!
//! Clang asks for the team's copy with `__kmpc_alloc_shared`. In an SPMD kernel every thread makes
//! that call and gets a block of its own, so only one block of the team ever holds the last value.
//! The runtime knows which only under the default schedule.

use devicertl_llvm::Opcode::{LLVMLoad, LLVMStore};
use devicertl_llvm::{Module, Value};

use crate::count_edits;
use crate::environment::spmd_kernels;
use crate::escaped::{ALLOCATE, FREE, team_variable};
use crate::reach::{calls, calls_in, calls_in_region};
use crate::static_loop::DISTRIBUTE_INIT;

/// Team-shared memory is scarce.
const MOST_BYTES: i64 = 2048;

pub fn share_within_team(module: &Module) -> bool {
    let copies = (spmd_kernels(module).into_iter())
        .flat_map(|kernel| calls_in_region(kernel, DISTRIBUTE_INIT))
        .flat_map(copies);
    count_edits(copies, |copy| share(module, copy).is_some()) > 0
}

/// The variables of an SPMD kernel's `distribute` of which each thread has a copy.
pub fn copies(distribute: Value) -> Vec<Value> {
    calls_in(distribute.block().function(), ALLOCATE)
}

fn share(module: &Module, copy: Value) -> Option<()> {
    let bytes = copy.operand(0).as_int().filter(|&it| it <= MOST_BYTES)?;
    // Every thread would run a constructor or a destructor on the one object.
    let is_plain = |user: &Value| {
        matches!(user.opcode(), Some(LLVMLoad | LLVMStore))
            || calls(*user, "llvm.mem")
            || calls(*user, FREE)
    };
    copy.users().iter().all(is_plain).then_some(())?;

    let contents = module.context().int(8).array(bytes as u64);
    let shared = team_variable(module, "devicertl.lastprivate", contents);
    let frees = copy.users().into_iter().filter(|&user| calls(user, FREE));
    frees.for_each(Value::erase);
    copy.replace_uses_with(shared);
    copy.erase();
    Some(())
}
