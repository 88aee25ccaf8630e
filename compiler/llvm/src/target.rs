//! Code generators.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::Mutex;

use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMRelocMode, LLVMTargetMachineRef};
pub use llvm_sys::target_machine::{
    LLVMCodeGenOptLevel as Optimisation, LLVMCodeModel as CodeModel,
};

use crate::module::{recorded_errors, take_buffer};
use crate::{Error, Module, address_of, c_string, llvm, take_message};

/// A code generator for one triple, processor and feature set.
#[derive(Debug)]
pub struct TargetMachine(pub(crate) LLVMTargetMachineRef);

impl Drop for TargetMachine {
    fn drop(&mut self) {
        llvm!(target_machine::LLVMDisposeTargetMachine(self.0));
    }
}

fn register_back_end(triple: &str) {
    // LLVM's registry is not thread-safe.
    static REGISTRY: Mutex<()> = Mutex::new(());
    let _exclusive = REGISTRY.lock();
    let back_end = match triple.split('-').next() {
        Some("nvptx64") => "NVPTX",
        Some("amdgcn") => "AMDGPU",
        Some("aarch64") => "AArch64",
        _ => "X86",
    };
    let parts = ["TargetInfo", "Target", "TargetMC", "AsmPrinter"].into_iter();
    // PTX stays text, so its inline assembly is never parsed.
    for part in parts.chain((back_end != "NVPTX").then_some("AsmParser")) {
        let address = address_of(&format!("LLVMInitialize{back_end}{part}"));
        // SAFETY: each of these functions takes and returns nothing.
        unsafe { std::mem::transmute::<usize, extern "C" fn()>(address)() };
    }
}

impl TargetMachine {
    /// A generator of position-independent code; `optimise` trades its speed for the code's.
    pub fn new(triple: &str, cpu: &str, features: &str, optimise: bool) -> Result<Self, Error> {
        let level = match optimise {
            true => Optimisation::LLVMCodeGenLevelDefault,
            false => Optimisation::LLVMCodeGenLevelNone,
        };
        Self::tuned(
            triple,
            cpu,
            features,
            level,
            CodeModel::LLVMCodeModelDefault,
        )
    }

    /// Like [`Self::new`], with a choice of level and of how far apart code and data may lie.
    pub fn tuned(
        triple: &str,
        cpu: &str,
        features: &str,
        level: Optimisation,
        model: CodeModel,
    ) -> Result<Self, Error> {
        register_back_end(triple);
        let triple = c_string(triple);
        let (mut target, mut message) = (null_mut(), null_mut());
        let failed = llvm!(target_machine::LLVMGetTargetFromTriple(
            triple.as_ptr(),
            &mut target,
            &mut message
        ));
        if failed != 0 {
            return Err(Error::Refused(take_message(message)));
        }

        Ok(Self(llvm!(target_machine::LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            c_string(cpu).as_ptr(),
            c_string(features).as_ptr(),
            level,
            LLVMRelocMode::LLVMRelocPIC,
            model
        ))))
    }

    /// The target triple.
    pub fn triple(&self) -> String {
        take_message(llvm!(target_machine::LLVMGetTargetMachineTriple(self.0)))
    }

    /// Compiles `module` to an object file.
    pub fn object(&self, module: &Module) -> Result<Vec<u8>, Error> {
        self.emit(module, LLVMCodeGenFileType::LLVMObjectFile)
    }

    /// Compiles `module` to assembly text.
    pub fn assembly(&self, module: &Module) -> Result<String, Error> {
        let text = self.emit(module, LLVMCodeGenFileType::LLVMAssemblyFile)?;
        Ok(String::from_utf8_lossy(&text).into())
    }

    fn emit(&self, module: &Module, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, Error> {
        let (mut message, mut buffer) = (null_mut(), null_mut());
        let failed = llvm!(target_machine::LLVMTargetMachineEmitToMemoryBuffer(
            self.0,
            module.0,
            kind,
            &mut message,
            &mut buffer
        ));
        if failed != 0 {
            return Err(Error::Refused(take_message(message)));
        }
        let bytes = take_buffer(buffer);
        recorded_errors().map(|()| bytes)
    }
}

impl Module {
    /// Gives the module the triple and data layout of `machine`.
    pub fn set_target(&self, machine: &TargetMachine) {
        let triple = c_string(&machine.triple());
        llvm!(core::LLVMSetTarget(self.0, triple.as_ptr()));
        let layout = llvm!(target_machine::LLVMCreateTargetDataLayout(machine.0));
        llvm!(target::LLVMSetModuleDataLayout(self.0, layout));
        llvm!(target::LLVMDisposeTargetData(layout));
    }

    /// Runs a pipeline, written as for `opt -passes=`. A `machine` adds its own passes and costs.
    pub fn run_passes(&self, passes: &str, machine: Option<&TargetMachine>) -> Result<(), Error> {
        let options = llvm!(transforms::pass_builder::LLVMCreatePassBuilderOptions());
        let error = llvm!(transforms::pass_builder::LLVMRunPasses(
            self.0,
            c_string(passes).as_ptr(),
            machine.map_or(null_mut(), |machine| machine.0),
            options
        ));
        llvm!(transforms::pass_builder::LLVMDisposePassBuilderOptions(
            options
        ));
        if error.is_null() {
            return recorded_errors();
        }
        let message = llvm!(error::LLVMGetErrorMessage(error));
        // SAFETY: LLVM's messages are C strings.
        let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
        llvm!(error::LLVMDisposeErrorMessage(message));
        Err(Error::Refused(text))
    }
}
