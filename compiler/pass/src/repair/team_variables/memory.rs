//! Moves variables to team-shared memory or, where that is too small, to the heap.

use devicertl_abi::entry_points::FREE_SHARED;
use devicertl_llvm::Opcode::LLVMAlloca;
use devicertl_llvm::{Builder, Module, Value};

use super::leader::{as_leader, barrier};
use crate::ir::address::redirect;
use crate::ir::globalized::{
    alignment_of, allocate_on_heap, bytes_of, constant_bytes, free_on_heap, team_variable,
};
use crate::ir::queries::calls;
use crate::ir::serial_code::{ends, start};

/// What one kernel may take of team-shared memory. With more, fewer teams would run at once.
const MOST_BYTES: u64 = 4096;

pub fn move_variables(module: &Module, variables: &[Value]) {
    let mut sized: Vec<_> = variables
        .iter()
        .map(|&it| (constant_bytes(module, it), it))
        .collect();
    // The smallest go first. Parameters are among them, and are stored before the heap can be used.
    sized.sort_by_key(|it| it.0.unwrap_or(u64::MAX));
    let mut room = MOST_BYTES;
    for (bytes, variable) in sized {
        let frees = variable
            .users()
            .into_iter()
            .filter(|&it| calls(it, FREE_SHARED));
        frees.for_each(Value::erase);
        let is_on_stack = variable.opcode() == Some(LLVMAlloca);
        let alignment = alignment_of(variable);
        let address = match bytes.filter(|&it| it <= room) {
            Some(bytes) => {
                room -= bytes;
                let contents = module.context().int(8).array(bytes);
                team_variable(module, "devicertl.team", contents, alignment)
            }
            None if is_on_stack && bytes.is_some() => on_heap(
                module,
                variable,
                start(variable.block().function()),
                alignment,
            ),
            None => on_heap(module, variable, variable, alignment),
        };
        redirect(variable, address);
    }
}

/// The address of a block that the leader allocates before `next`, and frees when the function ends.
fn on_heap(module: &Module, variable: Value, next: Value, alignment: u32) -> Value {
    let (function, pointer) = (next.block().function(), module.context().pointer(0));
    let cell = team_variable(module, "devicertl.team_block", pointer, 8);
    let bytes = bytes_of(module, &Builder::before(next), variable);
    let leader = as_leader(module, next);
    leader.store(allocate_on_heap(module, &leader, bytes, alignment), cell);
    let code = Builder::before(next);
    // The other threads read the address after the leader has written it.
    barrier(module, &code);
    let address = code.load(pointer, cell);
    // The function may end without having got to `next`.
    as_leader(module, start(function)).store(pointer.zero(), cell);
    for end in ends(function) {
        let leader = as_leader(module, end);
        free_on_heap(module, &leader, leader.load(pointer, cell));
    }
    address
}
