//! Gives flang's kernels with serial code around parallel regions the form that clang gives them.
//!
//! flang keeps what such regions share on the stack, which no other thread can read. So either every
//! thread runs the serial code too, on copies of its own, which is wrong as soon as it uses a
//! region's results, or one thread runs the regions alone. Here the kernel becomes a generic one
//! whose workers can take part, and openmp-opt can then make it SPMD in the proper way.

mod flatten;
mod locals;

use devicertl_llvm::{Attribute, Builder, Linkage, Module, Place, Type, Value, Visibility};

use crate::count_edits;
use crate::environment::{Environment, GENERIC, GENERIC_MADE_SPMD, Setting};
use crate::reach::{calls_in, kernels};
use crate::region::{BODY, COUNT, PARALLEL, SHARED_VARIABLES, WRAPPER, has_wrapper};
use crate::team_size::add_main_warp;

pub fn open_regions_to_workers(module: &Module) -> bool {
    count_edits(kernels(module), |kernel| open(module, kernel).is_some()) > 0
}

fn open(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    let mode = environment.get(Setting::Mode)?;
    let parts = flatten::serial_parts(kernel);
    let has_regions = parts.iter().any(|&part| !closed_regions(part).is_empty());
    (has_regions && [GENERIC, GENERIC_MADE_SPMD].contains(&mode)).then_some(())?;

    environment.set(Setting::Mode, GENERIC as u64);
    flatten::into_kernel(module, kernel, &parts);
    let regions = closed_regions(kernel);
    let lists: Vec<_> = (regions.iter().map(|it| it.operand(SHARED_VARIABLES))).collect();
    // Failing that, the runtime has the main thread run the regions.
    if locals::share(module, kernel, &lists) {
        add_main_warp(kernel, &environment);
        for region in regions {
            region.set_operand(WRAPPER, wrapper(module, region));
        }
    }
    Some(())
}

/// The parallel regions in `function` that a worker has no way to run.
fn closed_regions(function: Value) -> Vec<Value> {
    let mut regions = calls_in(function, PARALLEL);
    regions.retain(|&it| !has_wrapper(it));
    regions
}

/// The team's number and the number of teams, in 64 bits.
fn place_in_grid(module: &Module, code: &Builder) -> [Value; 2] {
    let [int, wide] = [32, 64].map(|bits| module.context().int(bits));
    ["omp_get_team_num", "omp_get_num_teams"]
        .map(|name| code.resize(code.call_named(module, name, int, &[]), wide))
}

/// What a worker calls: it fetches the shared variables and runs the region's body.
fn wrapper(module: &Module, region: Value) -> Value {
    let (context, body) = (module.context(), region.operand(BODY));
    let (int, pointer) = (context.int(32), context.pointer(0));
    let name = format!("{}.wrapper", body.name());
    let wrapper = add_function(module, &name, &[context.int(16), int], body);
    let code = Builder::at_end(wrapper.append_block(""));
    let [thread, list] = [int, pointer].map(|of| code.cast(code.alloca(of), pointer));
    code.store(wrapper.parameters()[1], thread);
    code.call_named(
        module,
        "__kmpc_get_shared_variables",
        context.void(),
        &[list],
    );
    let list = code.load(pointer, list);
    let count = region.operand(COUNT).as_int().unwrap_or(0) as u64;
    let shared =
        (0..count).map(|at| code.load(pointer, code.element(pointer, list, int.constant(at))));
    let arguments: Vec<_> = [thread, thread].into_iter().chain(shared).collect();
    code.call(body, &arguments);
    code.finish();
    wrapper
}

/// A new, empty, internal function that returns nothing, for the same processor as `model`.
fn add_function(module: &Module, name: &str, parameters: &[Type], model: Value) -> Value {
    let function = module.declare(name, module.context().void().function(parameters));
    function.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    for key in ["target-cpu", "target-features"] {
        if let Some(value) = model.text_attribute(key) {
            function.add_attribute(Place::Function, Attribute::Text(key, &value));
        }
    }
    function.add_attribute(Place::Function, Attribute::Flag("convergent"));
    function
}
