//! The ordering of atomic accesses.

use crate::{Builder, Opcode, Ordering, Value, llvm};

impl Value {
    /// The ordering of a load, a store, an `atomicrmw` or a fence; of a `cmpxchg`, that on success.
    pub fn ordering(self) -> Ordering {
        match self.opcode() {
            Some(Opcode::LLVMAtomicCmpXchg) => llvm!(core::LLVMGetCmpXchgSuccessOrdering(self.0)),
            _ => llvm!(core::LLVMGetOrdering(self.0)),
        }
    }

    /// Sets the ordering of any of those but a `cmpxchg`.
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
