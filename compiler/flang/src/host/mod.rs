//! The repairs and checks of a kernel's launch.

mod dropped_code;
mod trip_count;

use crate::kernel_mode::make_generic;
use crate::mlir::{Code, Module, Op};
use crate::outcome::Error;

pub fn repair(module: &mut Module) -> Result<(), Error> {
    dropped_code::refuse(&module.root)?;
    for target in module
        .root
        .all()
        .into_iter()
        .filter(|it| it.is("omp.target"))
    {
        // A clause that also stands on `target` keeps the region on the host when it is false.
        let has_condition = |op: &&Op| op.is("omp.teams") && !op.clause("if").is_empty();
        if let Some(teams) = target
            .children()
            .find(has_condition)
            .filter(|_| target.clause("if").is_empty())
        {
            return teams.refuse(
                "flang ignores `if` on `teams` for a GPU. Use `num_teams(merge(n, 1, condition))`",
            );
        }
    }
    let context = &module.context;
    module.root.visit_mut(&mut |parent| {
        Code::edit_children(parent, context, |op, before| {
            if op.is("omp.target") {
                trip_count::check(op, before);
                if trip_count::is_unknown(op) {
                    make_generic(op);
                }
            }
        });
    });
    Ok(())
}
