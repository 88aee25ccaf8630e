//! The repairs and checks of a kernel's launch.

mod trip_count;

use crate::kernel_mode::make_generic;
use crate::mlir::{Code, Module, Op};
use crate::outcome::Error;

pub fn repair(module: &mut Module) -> Result<(), Error> {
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
        for block in parent.blocks_mut() {
            for mut op in std::mem::take(&mut block.ops) {
                if op.is("omp.target") {
                    let mut code = Code::new(context, &op);
                    trip_count::check(&op, &mut code);
                    block.ops.extend(code.take());
                    if trip_count::is_unknown(&op) {
                        make_generic(&mut op);
                    }
                }
                block.ops.push(op);
            }
        }
    });
    Ok(())
}
