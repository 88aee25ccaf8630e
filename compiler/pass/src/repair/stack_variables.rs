//! Local variables that a generic kernel's workers use, and that clang leaves on the main thread's
//! stack, which they cannot read. LLVM 22 and 23 need it.
//!
//! clang globalizes a variable that a region names or whose address is taken. It misses structures
//! passed by value, an object whose method opens the region, temporaries, some private copies, and
//! what a task shares with a task that opens the region.

use std::collections::HashSet;

use devicertl_abi::entry_points::{ALLOC_SHARED, parallel, task};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMStore};
use devicertl_llvm::{Module, Place, Value};

use crate::ir::address::origin;
use crate::ir::environment::generic_kernels;
use crate::ir::globalized::globalize;
use crate::ir::queries::{calls, calls_of, closure, is_gpu};
use crate::ir::region::has_wrapper;
use crate::ir::remark::edit_each;
use crate::ir::roots::{is_runtime, known_callee};
use crate::ir::serial_code::{called_from, is_outlined_by_clang};
use crate::ir::uses::{Access, Use, uses};

pub fn share_with_regions(module: &Module) -> bool {
    if !is_gpu(module) {
        return false;
    }
    let is_for_workers =
        |call| has_wrapper(call) && is_outlined_by_clang(call.operand(parallel::BODY));
    let regions = calls_of(module, parallel::NAME)
        .into_iter()
        .filter(|&it| is_for_workers(it));
    let callers = |function: Value| {
        let aliases = function.users().into_iter().filter(|it| it.is_alias());
        let calls = aliases.chain([function]).flat_map(Value::calls);
        let users = calls.chain(creations_of_task(function));
        users.map(|it| it.block().function()).collect()
    };
    let opening = closure(regions.map(|it| it.block().function()).collect(), callers);

    // What such a function shares with its task may reach the task's region.
    let creations = opening.iter().flat_map(|&it| creations_of_task(it));
    let creating: HashSet<_> = creations.map(|it| it.block().function()).collect();

    let on_main_thread = called_from(generic_kernels(module));

    let share_all = |function: Value| {
        let is_shared = |it: &Use| match it.access {
            // Without a wrapper, the region has several threads if openmp-opt makes the kernel SPMD.
            Access::Share if !has_wrapper(it.instruction) => on_main_thread.contains(&function),
            Access::Share => is_for_workers(it.instruction),
            Access::Escape if creating.contains(&function) => true,
            Access::Escape => {
                on_main_thread.contains(&function)
                    && (may_open_region(it.instruction) || stores_in_globalized(it.instruction))
            }
            Access::Read | Access::Write => false,
        };
        let mut variables = variables_of(function);
        variables.retain(|&it| uses(it).iter().any(is_shared));
        let moved = variables
            .into_iter()
            .filter_map(|it| globalize(module, function, it));
        (moved.count() > 0).then_some(())
    };
    let mut functions = module.functions();
    functions.retain(|it| opening.contains(it) || on_main_thread.contains(it));
    edit_each(
        functions,
        "globalized a local variable that a region may share",
        share_all,
    )
}

/// The calls that make a task whose body is `routine`.
fn creations_of_task(routine: Value) -> Vec<Value> {
    let mut users = routine.users();
    users.retain(|it| {
        it.callee()
            .is_some_and(|callee| callee.name() == task::ALLOCATE)
    });
    users
}

/// Whether `instruction` calls code of the user's that is not known here, other than Fortran's.
fn may_open_region(instruction: Value) -> bool {
    let others = ["llvm.", "__", "_Q", "_Fortran", "vprintf", "printf"];
    let is_users = |callee: Value| {
        !is_runtime(callee) && !others.iter().any(|it| callee.name().starts_with(it))
    };
    instruction.callee().is_some_and(is_users) && known_callee(instruction).is_none()
}

/// Whether `instruction` sets a globalized pointer or reference. In a kernel that openmp-opt makes
/// SPMD, all threads then have thread 0's address.
fn stores_in_globalized(instruction: Value) -> bool {
    instruction.opcode() == Some(LLVMStore) && calls(origin(instruction.operand(1)), ALLOC_SHARED)
}

fn variables_of(function: Value) -> Vec<Value> {
    let is_copy = |index| function.has_attribute(Place::Parameter(index), "byval");
    let copies = (0..).zip(function.parameters()).filter(|it| is_copy(it.0));
    let locals = function
        .instructions()
        .into_iter()
        .filter(|it| it.opcode() == Some(LLVMAlloca));
    copies.map(|it| it.1).chain(locals).collect()
}
