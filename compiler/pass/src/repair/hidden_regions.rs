//! Lets openmp-opt see the parallel regions in tasks and in flang's loops. LLVM 22 needs it.
//!
//! It takes every entry point that it knows by name to open no region, though some of them call the
//! program's code. It then ends a generic kernel's workers, and the region waits for them. Those
//! entry points have other names while openmp-opt runs.

use devicertl_abi::entry_points::{LOOP_TYPES, parallel, static_loop, task};
use devicertl_llvm::{Module, Value};

use crate::ir::queries::{is_gpu, outside_functions};
use crate::ir::roots::is_runtime;

const PREFIX: &str = "devicertl.";

fn entry_points() -> impl Iterator<Item = String> {
    let loops = LOOP_TYPES.map(|of| format!("{}{of}", static_loop::DISTRIBUTE));
    let tasks = [task::START_WITH_DEPENDENCES, task::LOOP, task::STRICT_LOOP];
    loops.into_iter().chain(tasks.map(String::from))
}

pub fn hide_names(module: &Module) {
    for name in entry_points().filter(|_| is_gpu(module)) {
        let is_loop = name.starts_with(static_loop::DISTRIBUTE);
        if let Some(function) = module.function(&name)
            && (!is_loop || function.calls().into_iter().any(may_open_region))
        {
            function.set_name(&format!("{PREFIX}{name}"));
        }
    }
}

fn may_open_region(call: Value) -> bool {
    let body = call.operand(static_loop::BODY);
    let is_unknown = |it: Value| !is_runtime(it) && !it.name().starts_with("llvm.");
    !body.is_function()
        || (outside_functions(body).into_iter())
            .any(|it| it.name() == parallel::NAME || is_unknown(it))
}

pub fn show_names(module: &Module) {
    for name in entry_points() {
        if let Some(function) = module.function(&format!("{PREFIX}{name}")) {
            function.set_name(&name);
        }
    }
}
