//! Keeps a loop's `private` arrays from being copied back.
//!
//! flang maps the original of each `tofrom`, though the loop cannot reach it. With `nowait`, the
//! copy back may come after the procedure has returned, and overwrite another's stack.

use std::collections::HashSet;

use crate::directive::{directive, listed, squeezed};
use crate::maps::{FLAGS, MAP, flags};
use crate::mlir::{Definitions, Module, Op};

/// With these starts, the region is one loop, to all of which the clause applies.
const LOOPS: [&str; 5] = [
    "targetteamsdistribute",
    "targetteamsloop",
    "targetparalleldo",
    "targetparallelloop",
    "targetsimd",
];

pub fn repair(module: &mut Module) {
    let definitions = Definitions::within(&module.root);
    let mut needless = HashSet::new();
    for region in module
        .root
        .all()
        .into_iter()
        .filter(|it| it.is("omp.target"))
    {
        let names = private_names(&directive(region));
        let is_private = |map: &&Op| {
            let (flags, name) = (flags(map), map.property("name").unwrap_or_default());
            flags.contains("implicit")
                && flags.contains("to")
                && flags.contains("from")
                && map
                    .mapped_type()
                    .is_some_and(|it| it.starts_with("!fir.array<"))
                && names.contains(name.trim_matches('"'))
        };
        let maps = region
            .clause("map")
            .iter()
            .filter_map(|it| definitions.of(&it.value));
        needless.extend(maps.filter(is_private).map(|it| it.results.clone()));
    }
    let context = &module.context;
    module.root.visit_mut(&mut |op| {
        if op.is(MAP) && needless.contains(&op.results) {
            context.remark(op, "dropped the copy back of a `private` array");
            let kept = Vec::from_iter(flags(op).into_iter().filter(|it| it != "from"));
            op.set("map_type", format!("{FLAGS}{}>", kept.join("|")));
        }
    });
}

/// The variables in the `private` clauses of a combined loop directive.
fn private_names(directive: &str) -> HashSet<String> {
    match LOOPS
        .iter()
        .any(|start| squeezed(directive).starts_with(start))
    {
        true => listed(directive, "private"),
        false => HashSet::new(),
    }
}
