//! The metadata that is attached to instructions.

use crate::{Value, llvm};

const LOOP: &str = "llvm.loop";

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

    /// Takes an instruction's metadata of that `kind` off it.
    pub fn remove_metadata(self, kind: &str) {
        let nothing = std::ptr::null_mut();
        llvm!(core::LLVMSetMetadata(self.0, self.kind_id(kind), nothing));
    }

    /// The names of the hints on a loop's backward branch, such as `llvm.loop.unroll.count`.
    pub fn loop_hints(self) -> Vec<String> {
        let entries = self.loop_entries().into_iter();
        entries.filter_map(Value::hint_name).collect()
    }

    /// Takes the hints in `dropped` off a loop's backward branch, and gives it those in `added`.
    pub fn edit_loop_hints(self, dropped: &[&str], added: &[&str]) {
        let context = self.context().0;
        let node = |items: &mut [_]| {
            llvm!(core::LLVMMDNodeInContext2(
                context,
                items.as_mut_ptr(),
                items.len()
            ))
        };
        // The first entry of a loop's list is the list itself.
        let itself = llvm!(debuginfo::LLVMTemporaryMDNode(
            context,
            std::ptr::null_mut(),
            0
        ));
        let mut entries = vec![itself];
        for entry in self.loop_entries() {
            if !entry.hint_name().is_some_and(|it| dropped.contains(&&*it)) {
                entries.push(llvm!(core::LLVMValueAsMetadata(entry.0)));
            }
        }
        entries.extend(added.iter().map(|name| {
            let (start, length) = (name.as_ptr().cast(), name.len());
            node(&mut [llvm!(core::LLVMMDStringInContext2(context, start, length))])
        }));
        let list = node(&mut entries);
        llvm!(debuginfo::LLVMMetadataReplaceAllUsesWith(itself, list));
        let list = llvm!(core::LLVMMetadataAsValue(context, list));
        llvm!(core::LLVMSetMetadata(self.0, self.kind_id(LOOP), list));
    }

    fn loop_entries(self) -> Vec<Value> {
        let entries = self.metadata(LOOP).map(Value::operands);
        entries.into_iter().flatten().skip(1).collect()
    }

    /// `None` for the entries that give the loop's place in the source.
    fn hint_name(self) -> Option<String> {
        let (first, mut length) = (*self.operands().first()?, 0);
        let start = llvm!(core::LLVMGetMDString(first.0, &mut length));
        // SAFETY: the context owns `length` bytes from `start`, unless that is null.
        let name = (!start.is_null())
            .then(|| unsafe { std::slice::from_raw_parts(start.cast(), length as usize) })?;
        Some(String::from_utf8_lossy(name).into())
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

impl crate::Module {
    /// The text in which the compilers that wrote it have named themselves.
    pub fn producer(&self) -> String {
        let name = c"llvm.ident".as_ptr();
        let count = llvm!(core::LLVMGetNamedMetadataNumOperands(self.0, name));
        let mut nodes = vec![std::ptr::null_mut(); count as usize];
        llvm!(core::LLVMGetNamedMetadataOperands(
            self.0,
            name,
            nodes.as_mut_ptr()
        ));
        nodes
            .into_iter()
            .map(|node| Value(node).to_string())
            .collect()
    }
}
