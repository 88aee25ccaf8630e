//! Scalars that all teams of a region update together, such as a counter that hands out places.
//!
//! Such a scalar is `firstprivate` to the `target`, and shared in it. flang passes it by value, so
//! each team has a copy. The host and the device must agree on this repair.

use std::collections::HashSet;

use crate::maps::{FLAGS, MAP, is_copied};
use crate::mlir::{Definitions, Module, Op};

pub fn repair(module: &mut Module) {
    let definitions = Definitions::within(&module.root);
    let has_teams = |op: &&Op| op.is("omp.target") && op.children().any(|it| it.is("omp.teams"));
    let mut shared = HashSet::new();
    for target in module.root.all().into_iter().filter(has_teams) {
        let addresses = target.all().into_iter().flat_map(updated_addresses);
        let updated: HashSet<_> = addresses.map(|it| definitions.variable(it)).collect();
        for (map, argument) in target.bindings("map") {
            if updated.contains(&*argument) && definitions.of(&map.value).is_some_and(is_copied) {
                shared.insert(map.value);
            }
        }
    }
    let context = &module.context;
    module.root.visit_mut(&mut |op| {
        if op.is(MAP) && shared.contains(&op.results) {
            context.remark(op, "gave all teams one copy of a scalar that they update");
            op.set("map_capture_type", "#omp<variable_capture_kind(ByRef)>");
            // libomptarget then makes a new copy, whether or not the variable is present.
            op.set("map_type", format!("{FLAGS}to|priv>"));
        }
    });
}

/// What `op` writes in a way that other teams may see without a race.
fn updated_addresses(op: &Op) -> Vec<&str> {
    match &*op.name {
        "omp.atomic.update" | "omp.atomic.write" => vec![op.operand(0)],
        "omp.critical" => {
            let stores = op.all().into_iter().filter(|it| it.is("fir.store"));
            stores.map(|it| it.operand(1)).collect()
        }
        _ => Vec::new(),
    }
}
