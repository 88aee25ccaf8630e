//! Contexts and modules: reading, linking, optimising and writing.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use llvm_sys::analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction;
use llvm_sys::prelude::*;

use crate::{
    Context, Error, Linkage, Type, Value, Visibility, c_string, copy_text, llvm, take_message, walk,
};

thread_local! {
    static ERRORS: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps errors for the caller; LLVM's own handler would exit the process.
extern "C" fn record_error(diagnostic: LLVMDiagnosticInfoRef, _: *mut c_void) {
    let severity = llvm!(core::LLVMGetDiagInfoSeverity(diagnostic));
    if severity == llvm_sys::LLVMDiagnosticSeverity::LLVMDSError {
        let text = take_message(llvm!(core::LLVMGetDiagInfoDescription(diagnostic)));
        ERRORS.with_borrow_mut(|errors| errors.push_str(&text));
    }
}

/// Fails with the errors that LLVM has reported on this thread, if there are any.
pub(crate) fn recorded_errors() -> Result<(), Error> {
    let errors = ERRORS.take();
    match errors.is_empty() {
        true => Ok(()),
        false => Err(Error::Refused(errors)),
    }
}

/// Copies and frees a buffer that LLVM wrote.
pub(crate) fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let start = llvm!(core::LLVMGetBufferStart(buffer));
    let length = llvm!(core::LLVMGetBufferSize(buffer));
    // SAFETY: the buffer owns `length` bytes from `start`.
    let bytes = unsafe { std::slice::from_raw_parts(start.cast(), length) }.to_vec();
    llvm!(core::LLVMDisposeMemoryBuffer(buffer));
    bytes
}

impl Context {
    /// A fresh context.
    pub fn create() -> Self {
        let context = llvm!(core::LLVMContextCreate());
        llvm!(core::LLVMContextSetDiagnosticHandler(
            context,
            Some(record_error),
            null_mut()
        ));
        Self(context)
    }

    /// Reads a module from bitcode or from textual IR.
    pub fn parse(self, bytes: &[u8]) -> Result<Module, Error> {
        let buffer = llvm!(core::LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr().cast(),
            bytes.len(),
            c"module".as_ptr()
        ));
        let (mut module, mut message) = (null_mut(), null_mut());
        let failed = llvm!(ir_reader::LLVMParseIRInContext2(
            self.0,
            buffer,
            &mut module,
            &mut message
        ));
        llvm!(core::LLVMDisposeMemoryBuffer(buffer));
        match failed {
            0 => Ok(Module(module)),
            _ => Err(Error::Refused(take_message(message))),
        }
    }

    /// Leaves local values without names from now on, which makes bitcode smaller.
    pub fn discard_value_names(self) {
        llvm!(core::LLVMContextSetDiscardValueNames(self.0, 1));
    }

    /// An empty module.
    pub fn module(self, name: &str) -> Module {
        Module(llvm!(core::LLVMModuleCreateWithNameInContext(
            c_string(name).as_ptr(),
            self.0
        )))
    }

    /// The number by which instructions name a synchronisation scope; `""` is the whole system.
    pub(crate) fn sync_scope(self, name: &str) -> u32 {
        llvm!(core::LLVMGetSyncScopeID(
            self.0,
            name.as_ptr().cast(),
            name.len()
        ))
    }
}

/// A unit of IR.
#[derive(Debug)]
pub struct Module(pub(crate) LLVMModuleRef);

impl Drop for Module {
    fn drop(&mut self) {
        llvm!(core::LLVMDisposeModule(self.0));
    }
}

impl Clone for Module {
    fn clone(&self) -> Self {
        Self(llvm!(core::LLVMCloneModule(self.0)))
    }
}

impl std::fmt::Display for Module {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&take_message(llvm!(core::LLVMPrintModuleToString(self.0))))
    }
}

impl Module {
    /// A view of a module that someone else owns.
    ///
    /// # Safety
    /// `module` outlives the view, and nothing else uses it meanwhile.
    pub unsafe fn borrowed(module: LLVMModuleRef) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(module))
    }

    /// LLVM's own pointer, for C++ code that does what the C API cannot.
    pub fn as_raw(&self) -> LLVMModuleRef {
        self.0
    }

    /// The module's context.
    pub fn context(&self) -> Context {
        Context(llvm!(core::LLVMGetModuleContext(self.0)))
    }

    /// The target triple.
    pub fn triple(&self) -> String {
        // SAFETY: the module owns this C string.
        let triple = unsafe { CStr::from_ptr(llvm!(core::LLVMGetTarget(self.0))) };
        triple.to_string_lossy().into()
    }

    /// The bytes that a value of type `of` takes in an array.
    pub fn size_of(&self, of: Type) -> u64 {
        let layout = llvm!(target::LLVMGetModuleDataLayout(self.0));
        llvm!(target::LLVMABISizeOfType(layout, of.0))
    }

    /// The alignment that every value of type `of` has.
    pub fn alignment_of(&self, of: Type) -> u32 {
        let layout = llvm!(target::LLVMGetModuleDataLayout(self.0));
        llvm!(target::LLVMABIAlignmentOfType(layout, of.0))
    }

    /// The alignment that a back end gives `variable`, and that the optimiser counts on.
    pub fn alignment_of_global(&self, variable: Value) -> u32 {
        let layout = llvm!(target::LLVMGetModuleDataLayout(self.0));
        llvm!(target::LLVMPreferredAlignmentOfGlobal(layout, variable.0))
    }

    /// All functions, declared or defined.
    pub fn functions(&self) -> Vec<Value> {
        let first = llvm!(core::LLVMGetFirstFunction(self.0));
        Value::all(walk(first, |at| llvm!(core::LLVMGetNextFunction(at))))
    }

    /// All global variables.
    pub fn globals(&self) -> Vec<Value> {
        let first = llvm!(core::LLVMGetFirstGlobal(self.0));
        Value::all(walk(first, |at| llvm!(core::LLVMGetNextGlobal(at))))
    }

    /// Whether any function or variable has a second name.
    pub fn has_aliases(&self) -> bool {
        !llvm!(core::LLVMGetFirstGlobalAlias(self.0)).is_null()
    }

    /// The function of this name.
    pub fn function(&self, name: &str) -> Option<Value> {
        let name = c_string(name);
        Value::present(llvm!(core::LLVMGetNamedFunction(self.0, name.as_ptr())))
    }

    /// The global variable of this name.
    pub fn global(&self, name: &str) -> Option<Value> {
        let name = c_string(name);
        Value::present(llvm!(core::LLVMGetNamedGlobal(self.0, name.as_ptr())))
    }

    /// The function of this name, declared first if the module lacks it.
    pub fn declare(&self, name: &str, signature: Type) -> Value {
        self.function(name).unwrap_or_else(|| {
            let name = c_string(name);
            Value(llvm!(core::LLVMAddFunction(
                self.0,
                name.as_ptr(),
                signature.0
            )))
        })
    }

    /// Declares the intrinsic of this name, which must have only one form.
    pub fn intrinsic(&self, name: &str) -> Value {
        let id = llvm!(core::LLVMLookupIntrinsicID(
            name.as_ptr().cast(),
            name.len()
        ));
        Value(llvm!(core::LLVMGetIntrinsicDeclaration(
            self.0,
            id,
            null_mut(),
            0
        )))
    }

    /// The assembly outside any function.
    pub fn assembly(&self) -> String {
        let mut length = 0;
        let start = llvm!(core::LLVMGetModuleInlineAsm(self.0, &mut length));
        copy_text(start, length)
    }

    /// A new global variable, without an initialiser.
    pub fn add_global(&self, name: &str, of: Type, address_space: u32) -> Value {
        Value(llvm!(core::LLVMAddGlobalInAddressSpace(
            self.0,
            of.0,
            c_string(name).as_ptr(),
            address_space
        )))
    }

    /// Tells the optimiser that a function or a variable has uses which it cannot see. Says whether
    /// that is news.
    pub fn keep(&self, global: Value) -> bool {
        const LIST: &str = "llvm.compiler.used";
        let (old, pointer) = (self.global(LIST), self.context().pointer(0));
        let mut entries = old
            .and_then(Value::initializer)
            .map_or(Vec::new(), Value::operands);
        let entry = global.cast_to(pointer);
        if entries.contains(&entry) {
            return false;
        }
        entries.push(entry);
        old.into_iter().for_each(Value::erase);
        let entries = pointer.constant_array(&entries);
        let list = self.add_global(LIST, entries.type_of(), 0);
        list.set_initializer(entries);
        list.set_section("llvm.metadata");
        llvm!(core::LLVMSetLinkage(
            list.0,
            crate::Linkage::LLVMAppendingLinkage
        ));
        true
    }

    /// Leaves a mark of this name, which survives optimisation. Says whether it is the first.
    pub fn mark(&self, name: &str) -> bool {
        let (start, length) = (name.as_ptr().cast(), name.len());
        let is_first = llvm!(core::LLVMGetNamedMetadata(self.0, start, length)).is_null();
        llvm!(core::LLVMGetOrInsertNamedMetadata(self.0, start, length));
        is_first
    }

    /// Moves all of `other` into this module.
    pub fn link(&self, other: Module) -> Result<(), Error> {
        let other = ManuallyDrop::new(other);
        llvm!(linker::LLVMLinkModules2(self.0, other.0));
        recorded_errors()
    }

    /// Takes from a vendor's `library` only the functions that this module calls.
    pub fn link_needed(&self, library: Module) -> Result<(), Error> {
        for function in library.functions() {
            if !function.is_declaration() && function.linkage() == Linkage::LLVMExternalLinkage {
                function.set_linkage(
                    Linkage::LLVMLinkOnceODRLinkage,
                    Visibility::LLVMHiddenVisibility,
                );
            }
        }
        self.link_portable(library)
    }

    /// Like [`Self::link`], for code that suits any target.
    pub fn link_portable(&self, other: Module) -> Result<(), Error> {
        llvm!(core::LLVMSetTarget(
            other.0,
            llvm!(core::LLVMGetTarget(self.0))
        ));
        let layout = llvm!(core::LLVMGetDataLayoutStr(self.0));
        llvm!(core::LLVMSetDataLayout(other.0, layout));
        self.link(other)
    }

    /// Runs LLVM's verifier.
    pub fn verify(&self) -> Result<(), Error> {
        let mut message = null_mut();
        let failed = llvm!(analysis::LLVMVerifyModule(
            self.0,
            LLVMReturnStatusAction,
            &mut message
        ));
        let message = take_message(message);
        match failed {
            0 => Ok(()),
            _ => Err(Error::Refused(message)),
        }
    }

    /// The module as bitcode.
    pub fn bitcode(&self) -> Vec<u8> {
        take_buffer(llvm!(bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.0)))
    }
}
