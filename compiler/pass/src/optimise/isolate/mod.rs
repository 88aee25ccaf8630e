//! Optimises each kernel in a module of its own.
//!
//! All kernels name the same variables for the state of a team, and openmp-opt compares each read
//! of such a variable with every write in the module. So a link's cost grows with the square of the
//! number of kernels, and one kernel's features keep the others' state from being folded away.
//! But that state lasts for one launch, so each kernel may as well have its own copy of it, and of
//! the functions that it calls.
//!
//! The kernels leave the program before link-time optimisation, and return after it. AMD's pipeline
//! also lays out team-shared memory, which it must do for the whole program, so there they stay.

mod movable;
mod pipeline;
mod specialise;
mod symbols;

use std::cell::RefCell;

use devicertl_llvm::Module;

use super::grid_loops;
use crate::ir::queries::{is_nvidia, kernels};
use crate::ir::remark::edit_each;
use crate::repair::idle_workers;
use symbols::Lent;

thread_local! {
    /// From [`set_aside`] to [`bring_back`]: the kernels' modules, and the variables that they use.
    static AWAY: RefCell<Option<(Vec<Module>, Lent)>> = const { RefCell::new(None) };
}

/// Moves kernels out of the program, and optimises them as the link would at `-O{LEVEL}`.
pub fn set_aside<const LEVEL: u8>(program: &Module) -> bool {
    if !is_nvidia(program) || program.has_aliases() {
        return false;
    }
    let mut moved = Vec::new();
    let remark = "optimised the kernel apart from the others";
    if !edit_each(kernels(program), remark, |kernel| {
        movable::check(program, kernel).map(|()| moved.push(kernel))
    }) {
        return false;
    }
    let names: Vec<_> = moved.iter().map(|kernel| kernel.name()).collect();

    let (mut parts, hidden) = (Vec::new(), symbols::hidden(program));
    divide(symbols::copy(program, &names), &names, &mut |part, name| {
        let kernel = part.function(name).expect("the part was made for it");
        symbols::hide_again(&part, &hidden);
        idle_workers::hide_their_work(&part);
        grid_loops::keep_flangs_plain(&part, kernel);
        specialise::runtime(&part, kernel);
        pipeline::run(kernel, &format!("lto<O{LEVEL}>"));
        parts.push(part);
    });
    let lent = Lent::to(&parts, program);
    symbols::drop_kernels(program, &names);
    // The last parallel region may have left with them.
    idle_workers::hide_their_work(program);
    AWAY.set(Some((parts, lent)));
    true
}

/// Halves `module` until each part has one kernel. Copying it whole for each would be quadratic again.
fn divide(module: Module, kernels: &[String], take: &mut impl FnMut(Module, &str)) {
    if let [kernel] = kernels {
        return take(module, kernel);
    }
    let (first, second) = kernels.split_at(kernels.len() / 2);
    for (half, kept, dropped) in [(module.clone(), first, second), (module, second, first)] {
        symbols::drop_kernels(&half, dropped);
        divide(half, kept, take);
    }
}

/// Links the kernels into the program again.
pub fn bring_back(program: &Module) -> bool {
    let Some((parts, lent)) = AWAY.take() else {
        return false;
    };
    for part in parts {
        symbols::link_part(program, part);
    }
    lent.take_back(program);
    true
}
