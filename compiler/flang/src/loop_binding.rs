//! A `loop` without `bind` that stands in an `if` or a `do` of a `teams` or `parallel` region.
//!
//! It binds to that region. flang looks only at the directive's immediate parent, and makes it a
//! `simd` loop, all of whose iterations every team or thread then runs.

use crate::directive::directive;
use crate::mlir::{Context, Module, Op};

pub fn repair(module: &mut Module) {
    let context = &module.context;
    module.root.visit_mut(&mut |op| {
        if op.is("omp.teams") {
            bind(op, "omp.distribute", context);
        } else if op.is("omp.parallel") {
            bind(op, "omp.wsloop", context);
        }
    });
}

/// Turns each such loop in `parent` that no other construct encloses into `construct`.
fn bind(parent: &mut Op, construct: &str, context: &Context) {
    for op in parent.blocks_mut().flat_map(|it| &mut it.ops) {
        if !op.name.starts_with("omp.") {
            bind(op, construct, context);
        } else if op.is("omp.simd") && is_unbound_loop(&directive(op)) {
            context.remark(op, "bound a `loop` to the region around it");
            // A team's one thread can update the team's copy itself.
            for item in op.reductions() {
                if construct == "omp.distribute" {
                    op.remove_reduction(&item.private, &item.original.value);
                }
            }
            op.rename(construct);
        }
    }
}

fn is_unbound_loop(text: &str) -> bool {
    let text = text.replace([' ', '&'], "");
    text.starts_with("loop") && !text.contains("bind(")
}
