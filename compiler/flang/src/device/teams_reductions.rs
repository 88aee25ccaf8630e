//! Where the private copies of a `teams` reduction belong.
//!
//! If one `distribute` loop has all the uses, flang moves the reduction to that loop. For `distribute
//! parallel do` that is inside the parallel region, which is right only in an SPMD kernel.

use crate::mlir::{Code, Context, Op};

/// Keeps the reductions on `teams` itself, unless the loop is the only construct of the kernel.
pub fn keep_on_teams(target: &mut Op, context: &Context) {
    let is_loop = |op: &Op| op.is("omp.distribute") || op.is("omp.parallel") && op.is_composite();
    let is_whole_kernel = only_construct(target)
        .and_then(only_construct)
        .is_some_and(is_loop);
    let teams = target
        .blocks_mut()
        .flat_map(|it| &mut it.ops)
        .find(|it| it.is("omp.teams"));
    let Some(teams) = teams.filter(|_| !is_whole_kernel) else {
        return;
    };
    let mut code = Code::new(context, teams);
    for item in teams.reductions().iter().filter(|it| !it.is_by_reference) {
        context.remark(teams, "kept a reduction on `teams`");
        // This is a use that nothing removes.
        code.line(format!(
            "omp.flush({} : {})",
            item.private, item.original.of
        ));
    }
    teams.entry_mut().ops.splice(0..0, code.take());
}

fn only_construct(parent: &Op) -> Option<&Op> {
    // What `make_generic` adds has no name.
    let is_construct =
        |op: &&Op| op.name.is_empty() || op.name.starts_with("omp.") && !op.is("omp.terminator");
    let mut constructs = parent.children().filter(is_construct);
    constructs
        .next()
        .filter(|_| constructs.next().is_none() && parent.regions[0].len() == 1)
}
