//! The metadata that is attached to instructions.

use crate::{Value, llvm};

impl Value {
    /// An instruction's metadata of a `kind` such as `llvm.loop`. Its entries are its operands.
    pub fn metadata(self, kind: &str) -> Option<Value> {
        Self::present(llvm!(core::LLVMGetMetadata(self.0, self.kind_id(kind))))
    }

    /// Attaches metadata of that `kind`, a list of constants, to an instruction.
    pub fn annotate(self, kind: &str, constants: &[Value]) {
        let context = self.context().0;
        let as_metadata = |constant: &Value| llvm!(core::LLVMValueAsMetadata(constant.0));
        let mut items: Vec<_> = constants.iter().map(as_metadata).collect();
        let (start, count) = (items.as_mut_ptr(), items.len());
        let list = llvm!(core::LLVMMDNodeInContext2(context, start, count));
        let list = llvm!(core::LLVMMetadataAsValue(context, list));
        llvm!(core::LLVMSetMetadata(self.0, self.kind_id(kind), list));
    }

    fn kind_id(self, kind: &str) -> u32 {
        let (start, length) = (kind.as_ptr().cast(), kind.len() as u32);
        llvm!(core::LLVMGetMDKindIDInContext(
            self.context().0,
            start,
            length
        ))
    }
}
