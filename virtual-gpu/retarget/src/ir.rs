//! The instructions and queries that only retargeting needs.

use devicertl_llvm::{
    Block, Builder, Linkage, Module, Opcode, Type, TypeKind, Value, Visibility, llvm,
};
use devicertl_virtual_abi::HELPER_PREFIX;

const NO_NAME: *const std::ffi::c_char = c"".as_ptr();

/// Writes instructions at one position.
pub struct Writer {
    builder: Builder,
    /// `i64`.
    pub word: Type,
    /// A generic pointer.
    pub pointer: Type,
}

impl std::ops::Deref for Writer {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl Writer {
    /// Writes before `instruction`, with its source location.
    pub fn before(instruction: Value) -> Self {
        Self::new(Builder::before(instruction), instruction)
    }

    /// Writes at the end of `block`.
    pub fn at_end(block: Block) -> Self {
        Self::new(Builder::at_end(block), block.function())
    }

    fn new(builder: Builder, any: Value) -> Self {
        let context = any.context();
        Self {
            builder,
            word: context.int(64),
            pointer: context.pointer(0),
        }
    }

    /// Gives what it writes the source location of the first of `instructions` that has one.
    pub fn locate(&self, instructions: &[Value]) {
        if let Some(first) = instructions
            .iter()
            .find(|i| llvm!(core::LLVMGetDebugLocLine(i.0)) != 0)
        {
            let location = llvm!(debuginfo::LLVMInstructionGetDebugLoc(first.0));
            llvm!(core::LLVMSetCurrentDebugLocation2(self.builder.0, location));
        }
    }

    /// A direct call, in the callee's convention.
    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        let call = self.builder.call(function, arguments);
        llvm!(core::LLVMSetInstructionCallConv(
            call.0,
            convention(function)
        ));
        call
    }

    pub fn call_pointer(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        Value(llvm!(core::LLVMBuildCall2(
            self.builder.0,
            signature.0,
            callee.0,
            arguments.as_ptr().cast_mut().cast(),
            arguments.len() as u32,
            NO_NAME
        )))
    }

    /// A call of the function `name`, which is declared to fit the arguments.
    pub fn call_named(&self, module: &Module, name: &str, result: Type, with: &[Value]) -> Value {
        let parameters: Vec<_> = with.iter().map(|value| value.type_of()).collect();
        let signature = result.function(&parameters);
        self.call_pointer(signature, module.declare(name, signature), with)
    }

    pub fn offset(&self, pointer: Value, bytes: usize) -> Value {
        let byte = self.word.context().int(8);
        self.element(byte, pointer, self.word.constant(bytes as u64))
    }

    pub fn load(&self, of: Type, base: Value, offset: usize) -> Value {
        self.builder.load(of, self.offset(base, offset))
    }

    pub fn store(&self, value: Value, base: Value, offset: usize) {
        self.builder.store(value, self.offset(base, offset));
    }

    pub fn cast(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        Value(llvm!(core::LLVMBuildCast(
            self.builder.0,
            opcode,
            value.0,
            to.0,
            NO_NAME
        )))
    }

    /// The bits of a scalar, zero-extended to 64.
    pub fn widen(&self, value: Value) -> Value {
        match integer_like(value.type_of()) {
            Some(integer) => {
                let bits = self.cast(Opcode::LLVMBitCast, value, integer);
                self.cast(Opcode::LLVMZExt, bits, self.word)
            }
            None => self.cast(Opcode::LLVMPtrToInt, value, self.word),
        }
    }

    /// The scalar of type `to` in the low bits of `word`.
    pub fn narrow(&self, word: Value, to: Type) -> Value {
        match integer_like(to) {
            Some(integer) => {
                let bits = self.cast(Opcode::LLVMTrunc, word, integer);
                self.cast(Opcode::LLVMBitCast, bits, to)
            }
            None => self.cast(Opcode::LLVMIntToPtr, word, to),
        }
    }

    pub fn field(&self, structure: Value, index: u32) -> Value {
        Value(llvm!(core::LLVMBuildExtractValue(
            self.builder.0,
            structure.0,
            index,
            NO_NAME
        )))
    }

    pub fn fence(&self) {
        let ordering = devicertl_llvm::Ordering::LLVMAtomicOrderingSequentiallyConsistent;
        llvm!(core::LLVMBuildFence(self.builder.0, ordering, 0, NO_NAME));
    }

    pub fn ret(&self, value: Option<Value>) {
        match value {
            Some(value) => llvm!(core::LLVMBuildRet(self.builder.0, value.0)),
            None => llvm!(core::LLVMBuildRetVoid(self.builder.0)),
        };
    }
}

/// The integer type with the bits of a number that fits a word.
fn integer_like(of: Type) -> Option<Type> {
    let bits = match of.kind() {
        TypeKind::LLVMIntegerTypeKind => llvm!(core::LLVMGetIntTypeWidth(of.0)),
        TypeKind::LLVMHalfTypeKind | TypeKind::LLVMBFloatTypeKind => 16,
        TypeKind::LLVMFloatTypeKind => 32,
        TypeKind::LLVMDoubleTypeKind => 64,
        _ => return None,
    };
    (bits <= 64).then(|| of.context().int(bits))
}

/// Whether [`Writer::widen`] takes values of this type.
pub fn fits_a_word(of: Type) -> bool {
    integer_like(of).is_some() || of.address_space().is_some()
}

pub fn is_void(of: Type) -> bool {
    of.kind() == TypeKind::LLVMVoidTypeKind
}

pub fn return_type(function: Value) -> Type {
    Type(llvm!(core::LLVMGetReturnType(function.value_type().0)))
}

pub fn convention(function: Value) -> u32 {
    llvm!(core::LLVMGetFunctionCallConv(function.0))
}

pub fn set_convention(function: Value, convention: u32) {
    llvm!(core::LLVMSetFunctionCallConv(function.0, convention));
}

pub fn add_phi(block: Block, of: Type) -> Value {
    let (builder, first) = (
        Builder::at_end(block),
        llvm!(core::LLVMGetFirstInstruction(block.0)),
    );
    // Debug records must not come before a phi.
    llvm!(core::LLVMPositionBuilderBeforeInstrAndDbgRecords(
        builder.0, first
    ));
    Value(llvm!(core::LLVMBuildPhi(builder.0, of.0, NO_NAME)))
}

/// A call's arguments.
pub fn arguments(call: Value) -> Vec<Value> {
    let count = llvm!(core::LLVMGetNumArgOperands(call.0));
    (0..count).map(|index| call.operand(index)).collect()
}

/// One field of a constant structure or array.
pub fn element(aggregate: Value, index: u32) -> Option<Value> {
    Value::present(llvm!(core::LLVMGetAggregateElement(aggregate.0, index)))
}

/// The program's functions that have a body.
pub fn definitions(module: &Module) -> Vec<Value> {
    let mut functions = module.functions();
    functions.retain(|f| !f.is_declaration() && !f.name().starts_with(HELPER_PREFIX));
    functions
}

/// Lets the simulator find a function or variable by its name.
pub fn export(value: Value) {
    value.set_linkage(
        Linkage::LLVMExternalLinkage,
        Visibility::LLVMProtectedVisibility,
    );
}

pub fn hide(value: Value) {
    value.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
}

/// Defines an exported variable.
pub fn export_data(module: &Module, name: &str, value: Value) -> Value {
    let global = module.add_global(name, value.type_of(), 0);
    global.set_initializer(value);
    export(global);
    global
}

/// Defines a zeroed block of which each host thread has its own, and the exported function `name`
/// that returns its address.
pub fn export_thread_local(module: &Module, name: &str, bytes: u64, alignment: u32) -> Value {
    let context = module.context();
    let contents = context.int(8).array(bytes).zero();
    let global = module.add_global(&format!("{name}.block"), contents.type_of(), 0);
    global.set_initializer(contents);
    global.set_alignment(alignment);
    hide(global);
    llvm!(core::LLVMSetThreadLocal(global.0, 1));

    let getter = module.declare(name, context.pointer(0).function(&[]));
    export(getter);
    Writer::at_end(getter.append_block("")).ret(Some(global));
    global
}

/// Where an instruction is, for a message.
pub fn place_of(instruction: Value) -> String {
    let function = instruction.block().function().name();
    let mut length = 0;
    let start = llvm!(core::LLVMGetDebugLocFilename(instruction.0, &mut length));
    match (
        text(start, length as usize),
        llvm!(core::LLVMGetDebugLocLine(instruction.0)),
    ) {
        (_, 0) => format!("in {function}"),
        (file, line) => format!("in {function} at {file}:{line}"),
    }
}

/// The text of the inline assembly that `callee` is, if it is any.
pub fn assembly_text(callee: Value) -> Option<String> {
    Value::present(llvm!(core::LLVMIsAInlineAsm(callee.0)))?;
    let mut length = 0;
    let start = llvm!(core::LLVMGetInlineAsmAsmString(callee.0, &mut length));
    Some(text(start, length))
}

/// The assembly outside any function.
pub fn module_assembly(module: &Module) -> String {
    let mut length = 0;
    let start = llvm!(core::LLVMGetModuleInlineAsm(module.0, &mut length));
    text(start, length)
}

fn text(start: *const std::ffi::c_char, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    // SAFETY: LLVM returned this pointer together with its length.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}
