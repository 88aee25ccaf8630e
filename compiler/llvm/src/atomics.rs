//! The ordering of atomic accesses.

use crate::{Builder, Ordering, Value, llvm};

impl Value {
    /// The ordering of a load, a store, an `atomicrmw` or a fence.
    pub fn ordering(self) -> Ordering {
        llvm!(core::LLVMGetOrdering(self.0))
    }

    /// Sets that ordering.
    pub fn set_ordering(self, ordering: Ordering) {
        llvm!(core::LLVMSetOrdering(self.0, ordering));
    }
}

impl Builder {
    /// A fence among the threads that the atomic `access` concerns.
    pub fn fence_for(&self, access: Value, ordering: Ordering) {
        let scope = llvm!(core::LLVMGetAtomicSyncScopeID(access.0));
        llvm!(core::LLVMBuildFenceSyncScope(
            self.0,
            ordering,
            scope,
            c"".as_ptr()
        ));
    }
}
