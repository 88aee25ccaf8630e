//! Removing source locations.

use std::ptr::null_mut;

use crate::{Value, llvm};

impl Value {
    /// Whether a function has debug information.
    pub fn has_debug_info(self) -> bool {
        !llvm!(debuginfo::LLVMGetSubprogram(self.0)).is_null()
    }

    /// Removes an instruction's source location.
    pub fn clear_location(self) {
        llvm!(debuginfo::LLVMInstructionSetDebugLoc(self.0, null_mut()));
    }
}
