//! Gives the host's version of a region the repair of [`make_private`]. LLVM 23 needs it.
//!
//! The repair needs the loop's bounds. Where the host works those out ahead of the launch, nothing but
//! the loop may use them, so the region works them out again from the variables that it maps.

use std::collections::HashSet;

use super::recompute::Border;
use crate::iterations::NEST;
use crate::loop_variables::make_private;
use crate::mlir::{Code, Context, Definitions, Op};
use crate::outcome::Error;

pub fn repair(target: &mut Op, definitions: &Definitions, context: &Context) -> Result<(), Error> {
    let (border, ahead) = (
        Border::inwards(target, definitions),
        target.bindings("host_eval"),
    );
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
                match border.recompute(&outside.value, &mut again) {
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
