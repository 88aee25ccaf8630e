//! The linkage and the attributes of the library's functions.

use devicertl_llvm::{Linkage, Module, Opcode, Place, Value, Visibility};

use crate::Target;

pub fn hide(symbol: Value) {
    symbol.set_linkage(
        Linkage::LLVMExternalLinkage,
        Visibility::LLVMHiddenVisibility,
    );
}

pub fn entry_points(module: &Module) -> impl Iterator<Item = Value> {
    let functions = module.functions().into_iter();
    functions.filter(|&function| !function.is_declaration() && !function.is_private())
}

pub fn hide_entry_points(module: &Module) {
    for function in entry_points(module) {
        hide(function);
        // Rust promises that arguments are initialised; the compilers that call us do not.
        for index in 0..function.parameters().len() as u32 {
            function.remove_attribute(Place::Parameter(index), "noundef");
        }
    }
}

/// C library functions give way to the driver's, or to a real library's.
pub fn define_library_defaults(module: &Module, target: &Target) {
    // The loop erases declarations, so its list must hold none.
    let mut definitions = module.functions();
    definitions.retain(|function| !function.is_declaration());
    for function in definitions {
        match function.name().strip_prefix("__devicertl_default_") {
            Some(name) if target.imports.iter().any(|import| import == name) => {
                function.make_private()
            }
            Some(name) => {
                // `core` may have declared it, and LLVM would then pick another name for ours.
                if let Some(declared) = module.function(name) {
                    declared.replace_uses_with(function);
                    declared.erase();
                }
                function.set_name(name);
                function.set_linkage(
                    Linkage::LLVMWeakAnyLinkage,
                    Visibility::LLVMHiddenVisibility,
                );
            }
            None => {}
        }
    }
}

/// The runtime sets and clears bits only in the device's own memory. Unless it is told so, AMD's
/// back end allows for the host's, with a loop of compare-and-swaps.
pub fn keep_atomics_on_the_device(module: &Module) {
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if instruction.opcode() == Some(Opcode::LLVMAtomicRMW) {
            instruction.annotate("amdgpu.no.fine.grained.memory", &[]);
            instruction.annotate("amdgpu.no.remote.memory", &[]);
        }
    }
}
