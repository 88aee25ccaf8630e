//! The library's variables: where they live, and who else sees them.

use devicertl_abi::symbols::{COMPILER_SETTINGS, DEVICE_ENVIRONMENT, HOST_ALLOCATORS, RPC_CLIENT};
use devicertl_abi::{Release, rpc};
use devicertl_llvm::{Linkage, Module, Value, Visibility};

use super::functions::hide;
use super::kinds::Copies;
use crate::finish::redeclare;
use crate::{Target, heap};

/// A constant that the pass sets. Like those that clang defines, it has a default here.
const LOCKS_ARE_SERIALISED: &str = "__devicertl_lanes_take_turns";

/// Starts the name of a variable that a program must have once, however many copies it links.
pub const ONCE: &str = "__devicertl_once_";

pub fn define_flag(module: &Module, name: &str, value: bool) {
    if let Some(flag) = module.global(name) {
        flag.set_initializer(flag.value_type().constant(value.into()));
        flag.set_constant(true);
        flag.make_private();
    }
}

/// The client for requests to the host is all that differs between the releases' runtimes.
pub fn fit_rpc_client(module: &Module, release: Release) {
    let words = rpc::client_bytes(release) / size_of::<u64>();
    let client = module.context().int(64).array(words as u64).zero();
    let number = module.context().int(32).constant(release.major().into());
    for (name, contents) in [
        (RPC_CLIENT, client),
        (devicertl_abi::symbol!(rpc_release), number),
    ] {
        if let Some(old) = module.global(name) {
            let space = old.type_of().address_space().unwrap_or_default();
            redeclare(module, old, contents.type_of(), space).set_initializer(contents);
        }
    }
}

/// LLVM's inference of address spaces breaks the module where a pointer may be either into a
/// variable that has none, or into team-shared memory.
pub fn place_in_global_memory(module: &Module, target: &Target) {
    for old in module.globals() {
        let name = old.name();
        let is_data = name.starts_with(ONCE) || heap::SYMBOLS.contains(&name.as_str());
        if is_data && old.type_of().address_space() == Some(0) {
            let contents = old.initializer();
            let new = redeclare(module, old, old.value_type(), target.address_spaces.global);
            contents.inspect(|&contents| new.set_initializer(contents));
        }
    }
}

/// The archive defines what a program has once, and the files' copies refer to it.
pub fn place_variables(module: &Module, target: &Target, copies: Copies) {
    for variable in module.globals() {
        if !variable.name().starts_with(ONCE) {
            continue;
        } else if copies == Copies::PerFile {
            let space = variable.type_of().address_space().unwrap_or_default();
            hide(redeclare(module, variable, variable.value_type(), space));
        } else if target.copied_into_each_file {
            hide(variable);
        } else {
            variable.make_private();
        }
    }
}

pub fn define_compiler_settings(module: &Module, target: &Target) {
    let int = module.context().int(32);
    for name in [LOCKS_ARE_SERIALISED].into_iter().chain(COMPILER_SETTINGS) {
        let setting = module
            .global(name)
            .unwrap_or_else(|| module.add_global(name, int, target.address_spaces.compiler));
        setting.set_initializer(int.zero());
        setting.set_constant(true);
        setting.set_linkage(
            Linkage::LLVMWeakAnyLinkage,
            Visibility::LLVMHiddenVisibility,
        );
    }
}

/// The host plugin writes it, so it is in constant memory but is no constant.
pub fn define_device_environment(module: &Module, target: &Target) -> Value {
    let context = module.context();
    let layout = context.structure(&[32, 32, 32, 32, 64, 64, 64, 64].map(|bits| context.int(bits)));
    let declared = module
        .global(DEVICE_ENVIRONMENT)
        .unwrap_or_else(|| module.add_global(DEVICE_ENVIRONMENT, layout, 0));
    let environment = redeclare(module, declared, layout, target.address_spaces.constant);
    environment.set_initializer(layout.zero());
    environment.set_alignment(8);
    publish(module, DEVICE_ENVIRONMENT);
    environment
}

/// The table into which the host library copies the traits of the host's allocators. The archive
/// defines it, and the files' copies refer to that.
pub fn define_host_allocators(module: &Module, target: &Target, copies: Copies) {
    let Some(declared) = module.global(HOST_ALLOCATORS) else {
        return;
    };
    let space = target.address_spaces.global;
    let table = redeclare(module, declared, declared.value_type(), space);
    if copies == Copies::One {
        table.set_initializer(table.value_type().zero());
        publish(module, HOST_ALLOCATORS);
    }
}

/// Lets the host find a variable in the image, once however many files define it.
pub fn publish(module: &Module, name: &str) -> Option<Value> {
    module.global(name).inspect(|variable| {
        variable.set_linkage(
            Linkage::LLVMWeakAnyLinkage,
            Visibility::LLVMProtectedVisibility,
        );
    })
}

/// Puts variables in `llvm.used`, which also stops clang from making a private copy of them.
pub fn keep(module: &Module, target: &Target, variables: &[Option<Value>]) {
    let pointer = module.context().pointer(0);
    let kept: Vec<_> = variables
        .iter()
        .flatten()
        .map(|variable| variable.cast_to(pointer))
        .collect();
    let list = pointer.constant_array(&kept);
    let used = module.add_global("llvm.used", list.type_of(), target.address_spaces.compiler);
    used.set_initializer(list);
    used.set_section("llvm.metadata");
    used.set_linkage(
        Linkage::LLVMAppendingLinkage,
        Visibility::LLVMDefaultVisibility,
    );
}
