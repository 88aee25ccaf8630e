//! The repairs and checks of a kernel's launch.

mod dropped_code;
mod recompute;
mod simd_variables;
mod thread_limit;
mod trip_count;

use devicertl_abi::Release;

use crate::kernel_mode::make_generic;
use crate::mlir::{Code, Definitions, Module, Op};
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
    let is_from_llvm_23 = module.release() >= Some(Release::Llvm23);
    let definitions = Definitions::within(&module.root);
    let (context, mut outcome) = (&module.context, Ok(()));
    module.root.visit_mut(&mut |parent| {
        Code::edit_children(parent, context, |op, before| {
            if op.is("omp.target") {
                if is_from_llvm_23 && outcome.is_ok() {
                    outcome = simd_variables::repair(op, &definitions, context);
                }
                if outcome.is_ok() {
                    outcome = thread_limit::tell_the_launch(op, &definitions, before);
                }
                trip_count::check(op, before);
                if trip_count::is_unknown(op) {
                    make_generic(op);
                }
            }
        });
    });
    outcome
}
