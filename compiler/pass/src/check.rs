//! Prepares a file for `devicertl check`.
//!
//! Device functions are only marked: the virtual GPU's link instruments them. Host functions get
//! calls of the virtual driver, which so learns what is mapped, what the host reads, and which
//! `nowait` regions may overlap. `virtual-gpu/driver/src/hooks.rs` has the other side.

use std::collections::{HashMap, HashSet};

use devicertl_abi::entry_points::{PREFIX, host, target_data, target_kernel, task};
use devicertl_abi::environment::Ident;
use devicertl_llvm::Opcode::*;
use devicertl_llvm::{Attribute, Builder, Linkage, Module, Place, Value, Visibility};
use devicertl_virtual_abi::check::{ATTRIBUTE, HOOK_PREFIX};

use crate::ir::queries::is_gpu;

/// Parts of the names of libomp's entry points after which earlier tasks may have ended.
const WAITS: [&str; 8] = [
    "barrier",
    "taskwait",
    "wait_deps",
    "taskgroup",
    "fork",
    "serialized",
    "copyprivate",
    "reduce",
];

/// Marks the functions that are not marked yet, and gives them.
fn mark(module: &Module) -> Vec<Value> {
    let mut functions = module.functions();
    let has = |function: &Value, name| function.has_attribute(Place::Function, name);
    functions.retain(|it| !it.is_declaration() && !has(it, ATTRIBUTE) && !has(it, "naked"));
    for function in &functions {
        function.add_attribute(Place::Function, Attribute::Text(ATTRIBUTE, ""));
    }
    functions
}

/// Runs last, so that the functions that other rules add are marked too.
pub fn mark_device_code(module: &Module) -> bool {
    is_gpu(module) && !mark(module).is_empty()
}

/// Runs before the optimiser, which may read more than the source does.
pub fn instrument_host_code(module: &Module) -> bool {
    if is_gpu(module) {
        return false;
    }
    let (functions, mut hooks) = (
        mark(module),
        Hooks {
            module,
            files: HashMap::new(),
        },
    );
    for &function in &functions {
        hooks.function(function);
    }
    !functions.is_empty()
}

struct Hooks<'a> {
    module: &'a Module,
    /// The constant that holds each source file's path.
    files: HashMap<String, Value>,
}

impl Hooks<'_> {
    fn call(&self, code: &Builder, hook: &str, arguments: &[Value]) {
        let void = self.module.context().void();
        let words: Vec<_> = arguments.iter().map(|&it| code.as_word(it)).collect();
        let call = code.call_named(self.module, &format!("{HOOK_PREFIX}{hook}"), void, &words);
        call.add_attribute(Place::Function, Attribute::Flag("nounwind"));
    }

    /// The file and the line of `instruction`.
    fn place(&mut self, instruction: Value) -> [Value; 2] {
        let (file, line, _) = instruction.source_position().unwrap_or_default();
        let (module, context) = (self.module, self.module.context());
        let file = self
            .files
            .entry(file.to_string_lossy().into())
            .or_insert_with_key(|file| {
                let text = context.c_text(file);
                let constant = module.add_global("devicertl.file", text.type_of(), 0);
                constant.set_initializer(text);
                constant.set_constant(true);
                constant.make_private();
                constant
            });
        [*file, context.int(64).constant(line.into())]
    }

    /// A symbol that exists only if the function of this name was compiled with `--check`.
    fn marker(&self, function: Value) -> Value {
        let (name, byte) = (
            format!("{}.checked", function.name()),
            self.module.context().int(8),
        );
        self.module.global(&name).unwrap_or_else(|| {
            let marker = self.module.add_global(&name, byte, 0);
            let linkage = match function.is_declaration() {
                true => Linkage::LLVMExternalWeakLinkage,
                false => {
                    marker.set_initializer(byte.zero());
                    Linkage::LLVMWeakAnyLinkage
                }
            };
            marker.set_linkage(linkage, Visibility::LLVMDefaultVisibility);
            marker
        })
    }

    fn function(&mut self, function: Value) {
        if function.linkage() == Linkage::LLVMExternalLinkage {
            self.marker(function);
        }
        let instructions = function.instructions();
        let mut exposed = function.blocks()[0].instructions();
        exposed.retain(|&it| it.opcode() == Some(LLVMAlloca) && !is_private(it));
        let is_exposed: HashSet<_> = exposed.iter().copied().collect();
        let is_watched = |pointer: Value| {
            let is_local = pointer.opcode() == Some(LLVMAlloca) && !is_exposed.contains(&pointer);
            !is_local && !pointer.is_read_only() && pointer.type_of().address_space() == Some(0)
        };
        let task = task_of(function);
        if let Some(task) = task {
            self.call(&Builder::before(instructions[0]), "enter_task", &[task]);
        }
        for instruction in instructions {
            let code = Builder::before(instruction);
            let bytes = |of| code.word().constant(self.module.size_of(of));
            match instruction.opcode() {
                Some(LLVMLoad)
                    if is_watched(instruction.operand(0)) && !instruction.users().is_empty() =>
                {
                    self.read(
                        &code,
                        instruction,
                        instruction.operand(0),
                        bytes(instruction.type_of()),
                    );
                }
                Some(LLVMStore) if is_watched(instruction.operand(1)) => {
                    self.call(
                        &code,
                        "write",
                        &[
                            instruction.operand(1),
                            bytes(instruction.operand(0).type_of()),
                        ],
                    );
                }
                Some(LLVMCall | LLVMInvoke) => self.calling(&code, instruction),
                Some(LLVMRet) if !function.has_attribute(Place::Function, "presplitcoroutine") => {
                    // What is known of a variable ends with it.
                    for &variable in &exposed {
                        let size = code.binary(
                            LLVMMul,
                            code.as_word(variable.operand(0)),
                            bytes(variable.allocated_type()),
                        );
                        self.call(&code, "write", &[variable, size]);
                    }
                    if task.is_some() {
                        self.call(&code, "leave_task", &[]);
                    }
                }
                _ => {}
            }
        }
    }

    fn read(&mut self, code: &Builder, instruction: Value, address: Value, bytes: Value) {
        let [file, line] = self.place(instruction);
        self.call(code, "read", &[address, bytes, file, line]);
    }

    fn calling(&mut self, code: &Builder, call: Value) {
        let (arguments, callee) = (call.arguments(), call.operands().pop().unwrap_or(call));
        let name = if callee.is_function() {
            callee.name()
        } else {
            String::new()
        };
        let (null, at) = (code.word().zero(), |index: u32| call.operand(index));
        let elements = |descriptor| code.load(code.pointer(), descriptor);
        match name.as_str() {
            target_kernel::NAME => {
                let fields = target_kernel::MAP_OFFSETS
                    .map(|offset| code.load_at(code.word(), at(target_kernel::ARGUMENTS), offset));
                let count = code.load_at(
                    self.module.context().int(32),
                    at(target_kernel::ARGUMENTS),
                    target_kernel::COUNT_OFFSET,
                );
                self.directive(code, call, at(target_data::DEVICE), count, fields);
            }
            _ if name.starts_with(target_data::PREFIX) && name.ends_with("_mapper") => {
                self.directive(
                    code,
                    call,
                    at(target_data::DEVICE),
                    at(target_data::COUNT),
                    target_data::MAPS.map(at),
                );
            }
            _ if name.starts_with("omp_target_") => {
                self.directive(code, call, null, null, [null; 4])
            }
            task::START => self.call(code, "start_task", &[at(task::TASK), null, null]),
            task::START_WITH_DEPENDENCES => {
                self.call(
                    code,
                    "start_task",
                    &[task::TASK, task::DEPENDENCE_COUNT, task::DEPENDENCES].map(at),
                );
            }
            _ if name.starts_with(PREFIX) && WAITS.iter().any(|part| name.contains(part)) => {
                self.call(code, "wait", &[])
            }
            _ if name.starts_with("llvm.mem") => self.call(code, "write", &[at(0), at(2)]),
            // flang's runtime takes descriptors, which start with the address of the elements.
            "_FortranAioOutputDescriptor" => {
                self.read(code, call, elements(at(1)), code.word().constant(1))
            }
            "_FortranAioInputDescriptor" => self.call(code, "expose", &[elements(at(1)), null]),
            _ if name.starts_with("_FortranA")
                && ["Assign", "Deallocate", "RandomNumber"]
                    .iter()
                    .any(|it| name.contains(it)) =>
            {
                self.call(code, "expose", &[elements(at(0)), null]);
            }
            _ if ["llvm.", "omp_", "__tgt_", PREFIX]
                .iter()
                .any(|it| name.starts_with(it)) => {}
            _ if callee.is_function() && !callee.is_declaration() => {}
            _ => {
                let is_variable =
                    |it: &Value| it.type_of().address_space() == Some(0) && !it.is_read_only();
                for pointer in arguments.into_iter().filter(is_variable) {
                    let marker = if callee.is_function() {
                        self.marker(callee)
                    } else {
                        null
                    };
                    self.call(code, "expose", &[pointer, marker]);
                }
            }
        }
    }

    /// `maps` are the arrays of the addresses, sizes, map types and names.
    fn directive(
        &mut self,
        code: &Builder,
        call: Value,
        device: Value,
        count: Value,
        maps: [Value; 4],
    ) {
        let [file, line] = self.place(call);
        // flang gives the call the line of a mapped variable's declaration.
        let line = line_in_ident(call).map_or(line, |line| code.word().constant(line));
        let arguments = [&[file, line, device, count][..], &maps].concat();
        self.call(code, "enter_directive", &arguments);
        if call.opcode() == Some(LLVMCall) {
            self.call(&Builder::after(call), "leave_directive", &[]);
        }
    }
}

/// The line in the `ident_t` that a call of libomptarget takes first.
fn line_in_ident(call: Value) -> Option<u64> {
    let contents = |global: Value| global.is_read_only().then(|| global.initializer())?;
    let source = contents(contents(*call.arguments().first()?)?.element(Ident::SOURCE_FIELD)?)?;
    let line = String::from_utf8_lossy(source.bytes()?)
        .rsplit(';')
        .nth(3)?
        .parse();
    line.ok().filter(|&line| line != 0)
}

/// Whether a variable is only read and written, so that nothing can map it.
fn is_private(variable: Value) -> bool {
    variable
        .users()
        .into_iter()
        .all(|user| match user.opcode() {
            Some(LLVMStore) => user.operand(0) != variable,
            Some(LLVMCall) => user
                .callee()
                .is_some_and(|it| it.name().starts_with("llvm.lifetime.")),
            opcode => opcode == Some(LLVMLoad),
        })
}

/// If libomp calls `function`: its task, or null for the body of a parallel region.
fn task_of(function: Value) -> Option<Value> {
    function
        .users()
        .into_iter()
        .find_map(|user| match user.callee()?.name().as_str() {
            task::ALLOCATE | task::ALLOCATE_FOR_TARGET => function.parameters().get(1).copied(),
            host::FORK_CALL | host::FORK_TEAMS => Some(function.context().int(64).zero()),
            _ => None,
        })
}
