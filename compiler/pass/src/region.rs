//! The call that opens a parallel region.

use devicertl_llvm::Value;

pub const PARALLEL: &str = "__kmpc_parallel_60";
// Its arguments.
pub const CONDITION: u32 = 2;
pub const THREADS_ASKED_FOR: u32 = 3;
pub const BODY: u32 = 5;
pub const WRAPPER: u32 = 6;
pub const SHARED_VARIABLES: u32 = 7;
pub const COUNT: u32 = 8;

/// Whether a generic kernel's workers have a way to run the region.
pub fn has_wrapper(call: Value) -> bool {
    call.operand(WRAPPER) != call.context().pointer(0).zero()
}
