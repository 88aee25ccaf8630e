//! The optimisations that a device runtime cannot make, as a plugin for clang and flang.
//!
//! The runtime cannot tell a chunk or a launch shape that the compiler chose from one that the
//! user asked for. The front end's IR can, so the rules here match that IR exactly and leave alone
//! whatever differs. No early rule matches its own output: clang may run the plugin twice on a file.
//!
//! It also mends what LLVM 22 gets wrong under any runtime. At link time it makes the lanes of an
//! AMD wavefront take turns at a lock.

mod address;
mod by_value;
mod environment;
mod escaped;
mod flang;
mod lastprivate;
mod launch_shape;
mod loop_hints;
mod miscompiles;
mod plugin;
mod reach;
mod reduced_aggregates;
mod reduction_buffer;
mod region;
mod scan;
mod static_loop;
mod team_size;
mod turns;
mod unused_rpc;
mod widen;

use devicertl_llvm::Module;

/// Edits a module, and says whether it did.
type Rule = fn(&Module) -> bool;

/// Run on each file's host and device code, as the front end wrote it.
const EARLY_RULES: &[Rule] = &[
    launch_shape::choose,
    team_size::raise_limits,
    reduction_buffer::fit_the_pool,
    lastprivate::share_within_team,
    widen::default_chunks,
    static_loop::flatten_cyclic_loops,
    flang::open_regions_to_workers,
    by_value::share_with_regions,
    scan::share_buffers,
    scan::count_rounds_in_integers,
    reduced_aggregates::narrow_last_pieces,
    reduced_aggregates::align_variables,
    reduced_aggregates::copy_records_as_aligned,
    miscompiles::copy_by_value_arguments,
];

/// Run on each file once it is optimised, so on what the link will get.
const OPTIMISED_RULES: &[Rule] = &[
    miscompiles::unmark_tail_calls,
    miscompiles::read_constants_as_global,
    miscompiles::copy_by_value_arguments,
];

/// Run on the whole device program before link-time optimisation, while the runtime's entry points
/// are still calls. The linker must load the plugin for these (`--load-pass-plugin`).
const LINK_RULES: &[Rule] = &[turns::take_turns];

/// Run on the whole device program after link-time optimisation, with the runtime inlined.
const LATE_RULES: &[Rule] = &[turns::stop_in_place, unused_rpc::remove_client];

fn apply(rules: &[Rule], module: &Module) -> bool {
    count_edits(rules, |rule| rule(module)) > 0
}

/// Tries `edit` on every candidate, and counts those that it took.
fn count_edits<T>(candidates: impl IntoIterator<Item = T>, edit: impl Fn(T) -> bool) -> usize {
    candidates.into_iter().map(edit).map(usize::from).sum()
}

/// The only item, if there is exactly one.
fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

fn is_nvidia(module: &Module) -> bool {
    module.triple().starts_with("nvptx")
}

fn is_amd(module: &Module) -> bool {
    module.triple().starts_with("amdgcn")
}

fn is_gpu(module: &Module) -> bool {
    is_nvidia(module) || is_amd(module)
}
