//! Reductions that flang passes by reference: of arrays, allocatables and pointers.
//!
//! flang's code for a GPU moves only the data between threads, and then reads descriptors that nobody
//! filled in. Here each thread makes its private copy, and combines it with the original itself.

use std::collections::BTreeMap;

use super::combiner;
use crate::clauses::Reduction;
use crate::mlir::{Code, Definitions, Op};
use crate::outcome::Error;

// The regions of an `omp.declare_reduction`.
const ALLOCATE: usize = 0;
const INITIALISE: usize = 1;
const CLEAN_UP: usize = 4;

/// The variables of `teams` that only `distribute parallel do` uses, to reduce into.
pub fn only_passed_on(teams: &Op) -> Vec<Reduction> {
    let (definitions, ops) = (Definitions::within(teams), teams.all());
    let mut items = teams.reductions();
    items.retain(|item| {
        let is_it = |value: &str| definitions.variable(value) == item.private;
        let mut users = ops
            .iter()
            .filter(|op| op.operands.iter().any(|it| is_it(&it.value)));
        users.all(|op| {
            op.is("fir.declare")
                || op.is("omp.wsloop")
                    && op.is_composite()
                    && op.clause("reduction").iter().any(|it| is_it(&it.value))
        })
    });
    items
}

/// Has those threads combine straight into the original, since in an SPMD kernel each of them would
/// have the team's copy for itself.
pub fn skip_team_copies(teams: &mut Op) {
    for item in only_passed_on(teams).iter().filter(|it| it.is_by_reference) {
        teams.remove_reduction(&item.private, &item.original.value);
    }
}

pub fn lower(
    op: &mut Op,
    declarations: &BTreeMap<String, Op>,
    before: &mut Code,
    after: &mut Code,
) -> Result<(), Error> {
    let by_reference = |op: &Op| {
        op.reductions()
            .into_iter()
            .filter(|it| it.is_by_reference)
            .collect::<Vec<_>>()
    };
    // In `do simd` both have the same list, but flang gives `simd` the shared arrays too.
    let mut threads_copies = op
        .leaf("omp.wsloop")
        .map(by_reference)
        .into_iter()
        .flatten();
    if let Some(simd) = op.leaf_mut("omp.simd") {
        for item in by_reference(simd) {
            let array = threads_copies
                .next()
                .map_or(item.original.value, |it| it.private);
            // One thread runs these iterations, so it needs no copy if it runs them one by one.
            simd.remove_reduction(&item.private, &array);
            simd.take("simdlen");
            simd.set("safelen", "1 : i64");
        }
    }
    let spans_teams = op.is("omp.teams") || op.is("omp.distribute");
    let is_region = op.is("omp.teams") || op.is("omp.parallel");
    let op = match op.leaf("omp.wsloop").is_some() {
        true => op.leaf_mut("omp.wsloop").expect("it was just seen"),
        false => op,
    };
    for item in by_reference(op) {
        let declaration = &declarations[&item.declaration];
        if declaration.regions.iter().any(|region| region.len() > 1) {
            return op.refuse("this `reduction` has no repair for a GPU. Reduce a scalar, or an array of constant size");
        }
        before.context.remark(
            op,
            "had each thread combine its copy of a reduced array or pointer",
        );
        let (mut start, original) = (Code::new(before.context, op), &*item.original.value);
        let storage = start
            .inline(&declaration.regions[ALLOCATE], &[])
            .unwrap_or_default();
        let private = start
            .inline(&declaration.regions[INITIALISE], &[original, &storage])
            .unwrap_or(storage);
        op.remove_reduction(&item.private, &private);
        let finish = |code: &mut Code| {
            combiner::call(declaration, &item.original, &private, spans_teams, code);
            code.inline(&declaration.regions[CLEAN_UP], &[&private]);
        };
        if is_region {
            op.entry_mut().ops.splice(0..0, start.take());
            op.end_with("omp.terminator", || {
                finish(&mut start);
                start.take()
            });
        } else {
            before.extend(start.take());
            finish(after);
        }
    }
    Ok(())
}
