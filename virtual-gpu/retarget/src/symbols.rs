//! The functions and variables of an image.

use devicertl_llvm::{Builder, Module, Value};
use devicertl_virtual_abi::HELPER_PREFIX;

/// The program's functions that have a body.
pub fn definitions(module: &Module) -> Vec<Value> {
    let mut functions = module.functions();
    functions.retain(|f| !f.is_declaration() && !f.name().starts_with(HELPER_PREFIX));
    functions
}

/// Defines a variable that the simulator can find by its name.
pub fn export_data(module: &Module, name: &str, value: Value) -> Value {
    let global = module.add_global(name, value.type_of(), 0);
    global.set_initializer(value);
    global.export();
    global
}

/// Defines a zeroed block of which each host thread has its own, and the exported function `name`
/// that returns its address.
pub fn export_thread_local(module: &Module, name: &str, bytes: u64, alignment: u32) -> Value {
    let context = module.context();
    let contents = context.int(8).array(bytes).zero();
    let global = export_data(module, &format!("{name}.block"), contents);
    global.set_alignment(alignment);
    global.make_private();
    global.make_thread_local();

    let getter = module.declare(name, context.pointer(0).function(&[]));
    getter.export();
    Builder::at_end(getter.append_block("")).finish_with(global);
    global
}
