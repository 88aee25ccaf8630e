//! Gives the host's version of a region the repair of [`make_private`]. LLVM 23 needs it.
//!
//! The repair needs the loop's bounds. Where the host works those out ahead of the launch, nothing but
//! the loop may use them, so the region works them out again from the variables that it maps.

use std::collections::{HashMap, HashSet};

use crate::iterations::NEST;
use crate::loop_variables::make_private;
use crate::mlir::{Code, Context, Definitions, Op};
use crate::outcome::Error;

pub fn repair(target: &mut Op, definitions: &Definitions, context: &Context) -> Result<(), Error> {
    let original = |map: &str| Some(definitions.of(map)?.operand(0).to_owned());
    let maps = target.bindings("map").into_iter();
    let mapped = maps.filter_map(|(map, inside)| Some((original(&map.value)?, inside)));
    let (mapped, ahead) = (mapped.collect(), target.bindings("host_eval"));
    let (mut code, mut outcome) = (Code::new(context, target), Ok(()));
    let mut seen = HashSet::new();
    target.visit_mut(&mut |op| {
        let has_simd = op.leaf("omp.simd").is_some();
        let Some(nest) = op.leaf_mut(NEST).filter(|_| has_simd) else {
            return;
        };
        // The outermost of a loop's constructs stands for them all.
        if !seen.insert(nest.entry().arguments[0].value.clone()) {
            return;
        }
        let (bounds, mut again) = (nest.operands.clone(), Code::new(context, nest));
        let mut is_whole = true;
        for bound in &mut nest.operands {
            if let Some((outside, _)) = ahead.iter().find(|it| it.1 == bound.value) {
                match recompute(&outside.value, &mapped, definitions, &mut again) {
                    Some(inside) => bound.value = inside,
                    None => is_whole = false,
                }
            }
        }
        match make_private(op, context) {
            true if is_whole => code.extend(again.take()),
            true => outcome = op.refuse("flang shares the variable of this `simd` loop if the region runs on the host. Put the loop's bounds in integer variables"),
            false => {}
        }
        op.leaf_mut(NEST).expect("it was just seen").operands = bounds;
    });
    target.entry_mut().ops.splice(0..0, code.take());
    outcome
}

/// Writes the code of a `value` of the host's again, with the region's names for what is `mapped`.
fn recompute(
    value: &str,
    mapped: &HashMap<String, String>,
    definitions: &Definitions,
    code: &mut Code,
) -> Option<String> {
    if let Some(inside) = mapped.get(value) {
        return Some(inside.clone());
    }
    let is_pure = |op: &&Op| {
        const OTHERS: [&str; 6] = [
            "load",
            "convert",
            "no_reassoc",
            "shape",
            "array_coor",
            "coordinate_of",
        ];
        op.name.starts_with("arith.")
            || (op.name.strip_prefix("fir.")).is_some_and(|it| OTHERS.contains(&it))
    };
    let mut op = definitions
        .of(value)
        .filter(is_pure)
        .filter(|it| it.results == value)?
        .clone();
    for operand in &mut op.operands {
        operand.value = recompute(&operand.value, mapped, definitions, code)?;
    }
    op.results = code.new_value();
    let inside = op.results.clone();
    code.extend([op]);
    Some(inside)
}
