//! Gives flang's kernels with serial code around parallel regions the form that clang gives them.
//!
//! flang keeps what such regions share on the stack, which no other thread can read. So either every
//! thread runs the serial code too, on copies of its own, which is wrong as soon as it uses a
//! region's results, or one thread runs the regions alone. Here the kernel becomes a generic one
//! whose workers can take part, and openmp-opt can then make it SPMD in the proper way.

use devicertl_abi::entry_points::parallel::{self, SHARED_VARIABLES};
use devicertl_abi::environment::{Mode, Setting};
use devicertl_llvm::{Module, Value};

use super::{flatten, locals};
use crate::ir::environment::Environment;
use crate::ir::queries::{calls_in, kernels};
use crate::ir::region::{add_wrapper, has_wrapper};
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
    let lists: Vec<_> = (regions.iter().map(|it| it.operand(SHARED_VARIABLES))).collect();
    // Failing that, the runtime has the main thread run the regions.
    if locals::share(module, kernel, &lists) {
        add_main_warp(kernel, &environment);
        for region in regions {
            add_wrapper(module, region);
        }
    }
    Some(())
}

/// The parallel regions in `function` that a worker has no way to run.
fn closed_regions(function: Value) -> Vec<Value> {
    let mut regions = calls_in(function, parallel::NAME);
    regions.retain(|&it| !has_wrapper(it));
    regions
}
