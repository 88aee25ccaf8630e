//! Pieces of IR that several of these repairs write.

use devicertl_llvm::{Builder, Module, Value};

/// The team's number and the number of teams, in 64 bits.
pub fn place_in_grid(module: &Module, code: &Builder) -> [Value; 2] {
    let [int, wide] = [32, 64].map(|bits| module.context().int(bits));
    ["omp_get_team_num", "omp_get_num_teams"]
        .map(|name| code.resize(code.call_named(module, name, int, &[]), wide))
}
