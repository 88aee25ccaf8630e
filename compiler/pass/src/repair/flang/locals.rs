//! Moves a generic kernel's local variables to where its workers can reach them.

use devicertl_abi::entry_points::parallel::SHARED_VARIABLES;
use devicertl_abi::entry_points::{TARGET_DEINIT, TARGET_INIT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAlloca, LLVMUDiv};
use devicertl_llvm::{Builder, Module, Value};

use super::building::place_in_grid;
use crate::ir::address::{can_move, escapes, origin, redirect};
use crate::ir::globalized::{allocate, bytes_of, free};
use crate::ir::queries::{calls_in, only};

/// openmp-opt puts every block of a constant size in team-shared memory, whether or not it fits.
const MOST_CONSTANT_BYTES: i64 = 16 << 10;

/// The variables whose address escapes, but for the regions' lists of addresses, which the runtime copies.
pub fn escaping(function: Value, regions: &[Value]) -> Vec<Value> {
    let is_list = |variable| {
        regions
            .iter()
            .any(|it| origin(it.operand(SHARED_VARIABLES)) == variable)
    };
    let mut variables = function.instructions();
    variables.retain(|&it| it.opcode() == Some(LLVMAlloca) && !is_list(it) && escapes(it));
    variables
}

/// Shares each of those. Returns false, with nothing done, if some variable cannot be moved.
pub fn share(module: &Module, kernel: Value, regions: &[Value]) -> bool {
    let variables = escaping(kernel, regions);
    let is_fixed = |it: &Value| it.operand(0).as_int().is_some() && can_move(*it);
    let (Some(init), true) = (
        only(calls_in(kernel, TARGET_INIT)),
        variables.iter().all(is_fixed),
    ) else {
        return false;
    };

    let code = Builder::before(init.block().successors()[0].instructions()[0]);
    let (mut blocks, mut total) = (Vec::new(), 0);
    for variable in &variables {
        let mut bytes = bytes_of(module, &code, *variable);
        total += bytes.as_int().unwrap_or(0);
        if total > MOST_CONSTANT_BYTES {
            bytes = conceal(module, &code, bytes);
        }
        blocks.push((allocate(module, &code, bytes), bytes));
    }
    // The kernel's arguments are stored before it starts, and only the main thread may do that now.
    for early in init
        .block()
        .instructions()
        .into_iter()
        .take_while(|&it| it != init)
    {
        if early.opcode() != Some(LLVMAlloca) {
            code.take(early);
        }
    }
    for end in calls_in(kernel, TARGET_DEINIT) {
        for &(block, bytes) in blocks.iter().rev() {
            free(module, &Builder::before(end), block, bytes);
        }
    }
    for (variable, (block, _)) in variables.into_iter().zip(blocks) {
        redirect(variable, block);
    }
    true
}

/// The constant plus a zero that the optimiser cannot know.
fn conceal(module: &Module, code: &Builder, constant: Value) -> Value {
    let [team, teams] = place_in_grid(module, code);
    code.binary(LLVMAdd, constant, code.binary(LLVMUDiv, team, teams))
}
