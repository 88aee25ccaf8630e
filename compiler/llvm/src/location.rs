//! Source locations, and the debug information that holds them.

use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use llvm_sys::LLVMDbgRecordKind;
use llvm_sys::prelude::LLVMMetadataRef;

use crate::{Builder, Module, Value, copy_text, llvm, walk};

/// A function's debug information, or the lack of it.
#[derive(Clone, Copy)]
pub struct Subprogram(LLVMMetadataRef);

impl Value {
    /// Whether a function has debug information.
    pub fn has_debug_info(self) -> bool {
        !self.subprogram().0.is_null()
    }

    /// A function's debug information.
    pub fn subprogram(self) -> Subprogram {
        Subprogram(llvm!(debuginfo::LLVMGetSubprogram(self.0)))
    }

    /// Gives a function the debug information that another had.
    pub fn set_subprogram(self, subprogram: Subprogram) {
        llvm!(debuginfo::LLVMSetSubprogram(self.0, subprogram.0));
    }

    /// The file and line of an instruction, a function or a global variable, if they are known.
    pub fn source_line(self) -> Option<(String, u32)> {
        let (line, mut length) = (llvm!(core::LLVMGetDebugLocLine(self.0)), 0);
        let start = llvm!(core::LLVMGetDebugLocFilename(self.0, &mut length));
        (line != 0).then(|| (copy_text(start, length as usize), line))
    }

    /// Whether an instruction has a source location.
    pub fn has_location(self) -> bool {
        !llvm!(debuginfo::LLVMInstructionGetDebugLoc(self.0)).is_null()
    }

    /// Gives an instruction the source location of another.
    pub fn copy_location(self, from: Value) {
        let location = llvm!(debuginfo::LLVMInstructionGetDebugLoc(from.0));
        llvm!(debuginfo::LLVMInstructionSetDebugLoc(self.0, location));
    }

    /// Removes an instruction's source location.
    pub fn clear_location(self) {
        llvm!(debuginfo::LLVMInstructionSetDebugLoc(self.0, null_mut()));
    }
}

impl Value {
    /// The whole path, line and column of an instruction or a function, if they are known.
    pub fn source_position(self) -> Option<(PathBuf, u32, u32)> {
        let ((file, line), mut length) = (self.source_line()?, 0);
        let start = llvm!(core::LLVMGetDebugLocDirectory(self.0, &mut length));
        let column = self
            .opcode()
            .map_or(0, |_| llvm!(core::LLVMGetDebugLocColumn(self.0)));
        Some((
            PathBuf::from(copy_text(start, length as usize)).join(file),
            line,
            column,
        ))
    }

    /// Gives an inlined instruction the location of the innermost call in a wanted file, if any is.
    pub fn locate_at_caller(self, is_wanted: impl Fn(&Path) -> bool) {
        let own = llvm!(debuginfo::LLVMInstructionGetDebugLoc(self.0));
        let locations = walk(own, |at| llvm!(debuginfo::LLVMDILocationGetInlinedAt(at)));
        let wanted = locations.into_iter().find(|&location| {
            llvm!(debuginfo::LLVMInstructionSetDebugLoc(self.0, location));
            self.source_position()
                .is_some_and(|(file, ..)| is_wanted(&file))
        });
        llvm!(debuginfo::LLVMInstructionSetDebugLoc(
            self.0,
            wanted.unwrap_or(own)
        ));
    }

    /// The source's variables that are declared just before an instruction: each one's address and name.
    pub fn declared_variables(self) -> Vec<(Value, String)> {
        let first = llvm!(core::LLVMGetFirstDbgRecord(self.0));
        let records = walk(first, |at| llvm!(core::LLVMGetNextDbgRecord(at)));
        let describe = |record| {
            let kind = llvm!(core::LLVMDbgRecordGetKind(record));
            matches!(kind, LLVMDbgRecordKind::LLVMDbgRecordDeclare).then_some(())?;
            let address = Self::present(llvm!(core::LLVMDbgVariableRecordGetValue(record, 0)))?;
            let variable = llvm!(core::LLVMDbgVariableRecordGetVariable(record));
            let variable = llvm!(core::LLVMMetadataAsValue(self.context().0, variable));
            // A variable's operands are its scope, then its name.
            let (name, mut length) = (Self::present(Value(variable).operand(1).0)?, 0);
            let start = llvm!(core::LLVMGetMDString(name.0, &mut length));
            Some((address, copy_text(start, length as usize)))
        };
        records.into_iter().filter_map(describe).collect()
    }
}

impl Builder {
    /// Gives what it writes from now on the source location of `instruction`.
    pub fn locate_at(&self, instruction: Value) {
        let location = llvm!(debuginfo::LLVMInstructionGetDebugLoc(instruction.0));
        llvm!(core::LLVMSetCurrentDebugLocation2(self.0, location));
    }
}

impl Module {
    /// Removes all debug information.
    pub fn strip_debug_info(&self) {
        llvm!(debuginfo::LLVMStripModuleDebugInfo(self.0));
    }
}
