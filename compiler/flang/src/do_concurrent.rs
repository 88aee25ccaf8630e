//! The `reduce` clause of a `do concurrent` loop that flang turns into OpenMP.
//!
//! flang passes the variable to the kernel by value, so the result is lost. And it has one declaration
//! for `min`, `max`, `iand`, `ior` and `ieor` on a type, made for whichever the file uses first.

use std::collections::{HashMap, HashSet};

use crate::maps;
use crate::mlir::{Definitions, Module, Op, list};
use crate::outcome::Error;

const SHARED_DECLARATION: &str = "@other_reduction";

pub fn repair(module: &mut Module, serial: &Module) -> Result<(), Error> {
    let loops = serial
        .root
        .all()
        .into_iter()
        .filter(|it| it.is("fir.do_concurrent.loop"));
    let operators: HashMap<_, _> = loops
        .map(|it| (&it.location, list(it.property("reduce_attrs"))))
        .collect();
    let (declarations, context) = (module.reductions(), &module.context);
    let definitions = Definitions::within(&module.root);
    let (mut results, mut refusal) = (HashSet::new(), Ok(()));
    module.root.visit_mut(&mut |op| {
        let Some(operators) = operators.get(&op.location) else {
            return;
        };
        if op.is("omp.target") {
            let reduced = op.children().flat_map(|it| it.clause("reduction"));
            let reduced: Vec<_> = reduced.map(|it| definitions.variable(&it.value)).collect();
            results.extend(op.bindings("map").into_iter().filter(|it| reduced.contains(&&*it.1)).map(|it| it.0.value));
        }
        let mut items = op.reductions();
        for (item, operator) in items.iter_mut().zip(operators) {
            if item.declaration.starts_with(SHARED_DECLARATION) {
                let operator = operator.trim_start_matches("#fir.reduce_attr<").trim_end_matches('>');
                let symbol = format!("{}.{operator}", item.declaration);
                match declaration_for(operator, &declarations[&item.declaration], &symbol) {
                    Some(declaration) => context.define(&symbol, || declaration),
                    None => refusal = op.refuse("flang mixes up the operators of `reduce` on this type. Use an OpenMP `reduction`"),
                }
                item.declaration = symbol;
            }
        }
        if !items.is_empty() {
            op.set_reductions(&items);
        }
    });
    module.root.visit_mut(&mut |op| {
        if results.contains(&op.results) && maps::is_copied(op) {
            context.remark(op, "mapped the variable of a `reduce` clause `tofrom`");
            maps::map_to_and_from(op);
        }
    });
    refusal
}

/// A Fortran operator, the operation that combines with it, and its neutral value.
fn operators_on(of: &str) -> Vec<(&'static str, &'static str, String)> {
    let largest = match of {
        "f32" => "3.40282347E+38",
        "f64" => "1.7976931348623157E+308",
        _ => {
            let Some(bits @ 8..=64) = of.strip_prefix('i').and_then(|it| it.parse::<u32>().ok())
            else {
                return Vec::new();
            };
            let largest = i64::MAX >> (64 - bits);
            let integers = [
                ("min", "minsi", largest),
                ("max", "maxsi", !largest),
                ("iand", "andi", -1),
                ("ior", "ori", 0),
                ("ieor", "xori", 0),
            ];
            return integers
                .map(|(name, operation, neutral)| (name, operation, neutral.to_string()))
                .into();
        }
    };
    vec![
        ("min", "minnumf", largest.into()),
        ("max", "maxnumf", format!("-{largest}")),
    ]
}

/// A copy of `model`, which is for some operator, that is for `operator`.
fn declaration_for(operator: &str, model: &Op, symbol: &str) -> Option<Op> {
    let (combiner, old) = model.all().into_iter().find_map(|op| {
        let operation = op.name.strip_prefix("arith.")?;
        Some((
            op,
            operators_on(&op.result_types)
                .into_iter()
                .find(|it| it.1 == operation)?,
        ))
    })?;
    let of = &combiner.result_types;
    let new = operators_on(of).into_iter().find(|it| it.0 == operator)?;
    let (mut copy, mut edits) = (model.clone(), 0);
    copy.set("sym_name", format!("\"{}\"", &symbol[1..]));
    copy.visit_mut(&mut |op| {
        if op.results == combiner.results {
            op.name = format!("arith.{}", new.1);
        } else if op.property("value") == Some(&format!("{} : {of}", old.2)) {
            op.set("value", format!("{} : {of}", new.2));
            edits += 1;
        }
    });
    (edits == 1).then_some(copy)
}
