//! The call that opens a parallel region.

use devicertl_abi::entry_points::parallel::WRAPPER;
use devicertl_llvm::Value;

/// Whether a generic kernel's workers have a way to run the region.
pub fn has_wrapper(call: Value) -> bool {
    call.operand(WRAPPER) != call.context().pointer(0).zero()
}
