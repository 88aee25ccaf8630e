//! Queries about a module: its target, its kernels, and who uses or calls what.

use std::collections::HashSet;

use devicertl_abi::Release;
use devicertl_abi::entry_points::{PREFIX, host};
use devicertl_llvm::{Linkage, Module, Opcode, Value, release};

pub fn is_nvidia(module: &Module) -> bool {
    module.triple().starts_with("nvptx")
}

pub fn is_amd(module: &Module) -> bool {
    module.triple().starts_with("amdgcn")
}

pub fn is_gpu(module: &Module) -> bool {
    is_nvidia(module) || is_amd(module)
}

/// Whether flang 23 or later wrote the module, for a GPU.
pub fn is_from_newer_flang(module: &Module) -> bool {
    release() >= Release::Llvm23 && is_gpu(module) && module.producer().contains("flang")
}

/// The only item, if there is exactly one.
pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

/// The module's calls of the function of this name.
pub fn calls_of(module: &Module, name: &str) -> Vec<Value> {
    module.function(name).map(Value::calls).unwrap_or_default()
}

/// The instructions of one kind that use `value`.
pub fn users_by(value: Value, kind: Opcode) -> Vec<Value> {
    let mut users = value.users();
    users.retain(|user| user.opcode() == Some(kind));
    users
}

/// The stores that write to `address`.
pub fn stores_to(address: Value) -> Vec<Value> {
    let mut stores = users_by(address, Opcode::LLVMStore);
    stores.retain(|store| store.operand(1) == address);
    stores
}

/// Whether `value` is loaded from `address`, and perhaps extended.
pub fn is_read_from(value: Value, address: Value) -> bool {
    match value.opcode() {
        Some(Opcode::LLVMLoad) => value.operand(0) == address,
        Some(Opcode::LLVMSExt | Opcode::LLVMZExt) => is_read_from(value.operand(0), address),
        _ => false,
    }
}

/// Whether `instruction` calls a function whose name starts with `prefix`.
pub fn calls(instruction: Value, prefix: &str) -> bool {
    let callee = instruction.callee();
    callee.is_some_and(|callee| callee.name().starts_with(prefix))
}

/// The calls in `function` of functions whose names start with `prefix`.
pub fn calls_in(function: Value, prefix: &str) -> Vec<Value> {
    let mut found = function.instructions();
    found.retain(|&instruction| calls(instruction, prefix));
    found
}

/// Like [`calls_in`], but also in the functions that clang outlined from `region` and calls
/// directly: the body of `teams`, and under `-g` the function behind each wrapper.
pub fn calls_in_region(region: Value, prefix: &str) -> Vec<Value> {
    let outlined = calls_in(region, &region.name())
        .into_iter()
        .filter_map(Value::callee)
        .filter(|&part| part != region && is_private_to_its_user(part));
    let mut found = calls_in(region, prefix);
    found.extend(outlined.flat_map(|part| calls_in_region(part, prefix)));
    found
}

/// Whether editing `function` concerns only the one instruction that names it.
pub fn is_private_to_its_user(function: Value) -> bool {
    function.is_function()
        && function.linkage() == Linkage::LLVMInternalLinkage
        && function.users().len() == 1
}

/// The OpenMP kernels of a device module.
pub fn kernels(module: &Module) -> Vec<Value> {
    let mut kernels = module.functions();
    kernels.retain(|&function| is_kernel(function));
    kernels
}

pub fn is_kernel(function: Value) -> bool {
    function.text_attribute("kernel").is_some()
}

/// The functions that `root` may call or hand to the runtime and whose code is not certain here:
/// the runtime's, other files', and those that the linker may replace.
pub fn outside_functions(root: Value) -> Vec<Value> {
    let (mut seen, mut waiting) = (HashSet::from([root]), vec![root]);
    let mut outside = Vec::new();
    while let Some(function) = waiting.pop() {
        let instructions = function.instructions().into_iter();
        for named in instructions.flat_map(Value::operands) {
            if !named.is_function() || !seen.insert(named) {
                continue;
            }
            // Without LTO the runtime's definitions are in the module.
            let name = named.name();
            let is_runtime = name.starts_with(PREFIX) || name.starts_with("omp_");
            let replaceable = named.linkage() == Linkage::LLVMWeakAnyLinkage;
            match is_runtime || replaceable || named.is_declaration() {
                true => outside.push(named),
                false => waiting.push(named),
            }
        }
    }
    outside
}

/// Whether code that calls `function` may take an interest in how many teams and threads it has.
pub fn concerns_shape(function: Value) -> bool {
    let name = function.name();
    ["omp_", "ompx_", host::PUSH_NUM]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// The values, and all that `next` leads to from them.
pub fn closure(mut waiting: Vec<Value>, next: impl Fn(Value) -> Vec<Value>) -> HashSet<Value> {
    let mut found = HashSet::new();
    while let Some(function) = waiting.pop() {
        if found.insert(function) {
            waiting.extend(next(function));
        }
    }
    found
}

/// Whether the `alloca` is part of its function's frame. Any other takes more stack each time it runs.
pub fn is_in_frame(variable: Value) -> bool {
    let block = variable.block();
    variable.operand(0).as_int().is_some() && block == block.function().blocks()[0]
}
