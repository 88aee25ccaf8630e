//! Local variables that are named in an `allocate` directive or clause. LLVM 22 and 23 need it.
//!
//! clang makes each a global variable, so all threads and teams use the same one.

use devicertl_abi::entry_points::parallel;
use devicertl_llvm::{Linkage, Module, Value};

use crate::ir::address::{instructions_naming, replace_by_local};
use crate::ir::environment::spmd_kernels;
use crate::ir::globalized::{LARGE_BYTES, TEAM_SHARED, globalize};
use crate::ir::queries::{calls_of, is_gpu, only};
use crate::ir::remark::edit_each;
use crate::ir::serial_code::serial_functions;
use crate::ir::uses::{Access, uses};

pub fn make_local(module: &Module) -> bool {
    // No other variable of clang's starts as poison.
    let is_allocated = |it: &Value| {
        it.linkage() == Linkage::LLVMInternalLinkage
            && it.initializer().is_some_and(Value::is_poison)
    };
    let globals = module
        .globals()
        .into_iter()
        .filter(|it| is_gpu(module) && is_allocated(it));
    let remark = "made a variable with an allocator local";
    globals.fold(false, |is_edited, global| {
        edit_each(owner(module, global), remark, |function| {
            replace(module, function, global);
            Some(())
        }) | is_edited
    })
}

/// The function of which each call needs a variable of its own in place of `global`.
fn owner(module: &Module, global: Value) -> Option<Value> {
    let users = instructions_naming(global).into_iter();
    let mut functions: Vec<_> = users
        .map(|it| it.opcode().map(|_| it.block().function()))
        .collect::<Option<_>>()?;
    functions.dedup();
    let function = only(functions)?;
    // Outside a region, one variable in team-shared memory is what `omp_pteam_mem_alloc` asks for.
    let bodies = calls_of(module, parallel::NAME)
        .into_iter()
        .map(|it| it.operand(parallel::BODY));
    let is_for_team = global.type_of().address_space() == Some(TEAM_SHARED)
        && !bodies
            .filter(|it| it.is_function())
            .flat_map(serial_functions)
            .any(|it| it == function);
    (!is_for_team).then_some(function)
}

fn replace(module: &Module, function: Value, global: Value) {
    let variable = replace_by_local(function, global);
    let is_large = module.size_of(global.value_type()) > LARGE_BYTES;
    let escapes = uses(variable).iter().any(|it| it.access == Access::Escape);
    // In those functions the rule for a team's variables finds it a place.
    let is_teams = spmd_kernels(module)
        .into_iter()
        .flat_map(serial_functions)
        .any(|it| it == function);
    if (is_large || escapes) && !is_teams {
        globalize(module, function, variable);
    }
}
