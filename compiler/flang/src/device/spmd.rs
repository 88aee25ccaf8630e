//! Kernels that flang takes for SPMD, though they are not.
//!
//! flang has every thread run a kernel whose only constructs are `parallel do` or `teams` with
//! `distribute parallel do`, whatever code stands around those. Each thread then repeats that code's
//! effects, and has its own copy of the variables that the team should share.

use std::collections::HashSet;

use super::array_reductions::only_passed_on;
use crate::kernel_mode::make_generic;
use crate::maps;
use crate::mlir::{Context, Definitions, Op};

/// Whether an operation lets one thread of a loop see what another wrote.
fn synchronises(op: &Op, functions: &HashSet<String>) -> bool {
    let callee = op.property("callee").unwrap_or_default();
    ["omp.atomic", "omp.critical", "omp.ordered", "omp.flush"]
        .iter()
        .any(|it| op.name.starts_with(it))
        || callee.contains("omp_") && callee.contains("_lock")
        || functions.contains(callee)
}

/// The functions of this file that do so, or that call one which does.
pub fn synchronising_functions(module: &Op) -> HashSet<String> {
    let functions: Vec<_> = module
        .children()
        .filter_map(|it| Some((it.symbol()?, it.all())))
        .collect();
    let mut found = HashSet::new();
    loop {
        let known = found.len();
        for (symbol, ops) in &functions {
            if ops.iter().any(|op| synchronises(op, &found)) {
                found.insert(symbol.clone());
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

/// Makes the kernel generic if it would be wrong as SPMD.
pub fn keep_only_if_right(
    target: &mut Op,
    definitions: &Definitions,
    synchronising: &HashSet<String>,
    context: &Context,
) {
    if !is_wrong_as_spmd(target, definitions, synchronising) {
        return;
    }
    context.remark(
        target,
        "made the kernel generic, so that one thread runs its serial code",
    );
    make_generic(target);
}

fn is_wrong_as_spmd(
    target: &Op,
    definitions: &Definitions,
    synchronising: &HashSet<String>,
) -> bool {
    let teams = target.children().find(|it| it.is("omp.teams"));
    let Some(parallel) = teams
        .unwrap_or(target)
        .children()
        .find(|it| it.is("omp.parallel"))
    else {
        // flang 23 may make `distribute` of `teams loop`, after it has chosen the mode.
        return target
            .property("kernel_type")
            .is_some_and(|it| it.contains("spmd"));
    };
    let replicated = replicated_variables(target, teams, definitions);
    let is_replicated = |address: &str| replicated.contains(definitions.variable(address));

    let is_serial = |op: &&Op| !op.is("omp.teams") && !op.is("omp.parallel");
    let serial = target
        .children()
        .chain(teams.into_iter().flat_map(Op::children))
        .filter(is_serial);
    let has_effects = serial.flat_map(Op::all).any(|op| match &*op.name {
        "fir.store" => !is_replicated(op.operand(1)),
        "fir.call" | "fir.dispatch" | "fir.allocmem" | "fir.copy" => true,
        name => name.starts_with("llvm.intr.mem"),
    });

    let ops = parallel.all();
    let may_write = |op: &&Op| match &*op.name {
        "fir.store" => is_replicated(op.operand(1)) && !is_own_copy_out(op, &ops, definitions),
        "fir.call" | "fir.copy" => op.operands.iter().any(|it| is_replicated(&it.value)),
        name => {
            (name.starts_with("omp.atomic") || name.starts_with("llvm.intr.mem"))
                && op.operands.iter().any(|it| is_replicated(&it.value))
        }
    };
    let shares_writes =
        ops.iter().any(may_write) && ops.iter().any(|op| synchronises(op, synchronising));
    let shares_reduction = teams.is_some_and(|it| only_passed_on(it).len() < it.reductions().len());
    // flang reduces over the teams inside the region, where all of the team's threads must be.
    let reduces_alone =
        !parallel.clause("if").is_empty() && teams.is_some_and(|it| !it.reductions().is_empty());
    has_effects || shares_writes || shares_reduction || reduces_alone
}

/// Whether the store gives a `lastprivate` variable its value, which no thread of the loop may read.
fn is_own_copy_out(store: &Op, ops: &[&Op], definitions: &Definitions) -> bool {
    let variable = definitions.variable(store.operand(1));
    let mut privatised = ops.iter().flat_map(|op| op.clause("private"));
    privatised.any(|it| definitions.variable(&it.value) == variable)
}

/// The variables of `target` and `teams` that lie on each thread's stack in an SPMD kernel.
fn replicated_variables(
    target: &Op,
    teams: Option<&Op>,
    definitions: &Definitions,
) -> HashSet<String> {
    let is_copied = |map: &str| definitions.of(map).is_some_and(maps::is_copied);
    let maps = target
        .bindings("map")
        .into_iter()
        .filter(|it| is_copied(&it.0.value));
    let arguments = maps.chain(target.bindings("private")).map(|it| it.1);
    let locals = target
        .children()
        .chain(teams.into_iter().flat_map(Op::children));
    let locals = locals
        .filter(|it| it.is("fir.alloca"))
        .map(|it| it.results.clone());
    arguments.chain(locals).collect()
}
