//! The `thread_limit` of a combined `target teams`. LLVM 22 and 23 need it.
//!
//! flang tells the launch only of the clause of `target`. Before OpenMP 5.1, `target` has none.

use super::recompute::Border;
use crate::directive::directive;
use crate::mlir::{Code, Definitions, Op, Typed};
use crate::outcome::Error;

const CLAUSE: &str = "thread_limit";

pub fn tell_the_launch(
    target: &mut Op,
    definitions: &Definitions,
    before: &mut Code,
) -> Result<(), Error> {
    let teams = target.children().find(|it| it.is("omp.teams"));
    let Some(limit) = teams.and_then(|it| it.clause(CLAUSE).first()) else {
        // Beside `num_teams`, it leaves no trace.
        let is_lost = teams.is_some()
            && target.clause(CLAUSE).is_empty()
            && directive(target).contains(CLAUSE);
        return match is_lost {
            true => target.refuse("flang drops `thread_limit` beside `num_teams` before OpenMP 5.1. Use -fopenmp-version=51, or a `teams` directive of its own"),
            false => Ok(()),
        };
    };
    let is_ahead = target
        .bindings("host_eval")
        .iter()
        .any(|it| it.1 == limit.value);
    if is_ahead || !target.clause(CLAUSE).is_empty() {
        return Ok(());
    }
    let Some(value) = Border::outwards(target, definitions).recompute(&limit.value, before) else {
        return target.refuse("flang ignores this `thread_limit`. Put its value in an integer variable, or use -fopenmp-version=51");
    };
    before
        .context
        .remark(target, "gave the launch the `thread_limit` of `teams`");
    let of = limit.of.clone();
    target.add_operand(CLAUSE, Typed { value, of });
    Ok(())
}
