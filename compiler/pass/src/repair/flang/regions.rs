//! Gives flang's kernels with serial code around parallel regions the form that clang gives them.
//!
//! flang keeps what such regions share on the stack, which no other thread can read. So either every
//! thread runs the serial code too, on copies of its own, which is wrong as soon as it uses a
//! region's results, or one thread runs the regions alone. Here the kernel becomes a generic one
//! whose workers can take part, and openmp-opt can then make it SPMD in the proper way.

use devicertl_abi::entry_points::parallel::BODY;
use devicertl_abi::environment::{Mode, Setting};
use devicertl_abi::symbols::OUTLINED_BY_FLANG;
use devicertl_llvm::{Module, Value};

use super::{flatten, locals};
use crate::ir::environment::Environment;
use crate::ir::globalized::globalize;
use crate::ir::queries::{is_kernel, kernels};
use crate::ir::region::{add_wrapper, closed_regions};
use crate::ir::remark::edit_each;
use crate::ir::thread_limit::add_main_warp;

pub fn open_to_workers(module: &Module) -> bool {
    let remark = "made the kernel generic, with workers for its parallel regions";
    edit_each(kernels(module), remark, |kernel| open(module, kernel))
}

fn open(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    let mode = environment.mode()?;
    let parts = flatten::serial_parts(kernel);
    let has_regions = parts.iter().any(|&part| !closed_regions(part).is_empty());
    (has_regions && mode.was_generic()).then_some(())?;

    environment.set(Setting::Mode, Mode::GENERIC.0.into());
    flatten::into_kernel(module, kernel, &parts);
    let regions = closed_regions(kernel);
    // Failing that, the runtime has the main thread run the regions.
    if locals::share(module, kernel, &regions) {
        add_main_warp(kernel, &environment);
        for region in regions {
            add_wrapper(module, region);
        }
    }
    Some(())
}

/// A procedure's region has no wrapper, so a main thread runs it alone. But if openmp-opt makes the
/// kernel SPMD, all threads run it, and each would have its own copy of what they share.
pub fn share_in_procedures(module: &Module) -> bool {
    let mut procedures = module.functions();
    procedures.retain(|&it| !is_kernel(it) && !is_flangs(it));
    let remark = "globalized the variables of a procedure with a parallel region";
    edit_each(procedures, remark, |procedure| {
        let regions = closed_regions(procedure);
        (!regions.is_empty() && is_flangs(regions[0].operand(BODY))).then_some(())?;
        let variables = locals::escaping(procedure, &regions).into_iter();
        let moved = variables.filter_map(|it| globalize(module, procedure, it));
        (moved.count() > 0).then_some(())
    })
}

fn is_flangs(function: Value) -> bool {
    function.name().contains(OUTLINED_BY_FLANG)
}
