//! Which rules run at each point of LLVM's pipeline, and in which order.
//!
//! No rule matches its own output, because clang may run the plugin twice on a file.

use devicertl_llvm::Module;

use crate::{amd_locks, optimise, repair};
use Rule::{Optimisation, Repair};

/// A function that edits a module, and says whether it did.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Makes a program right, and always runs.
    Repair(fn(&Module) -> bool),
    /// Makes a program fast.
    Optimisation(fn(&Module) -> bool),
}

/// Run on each file's host and device code, as the front end wrote it.
pub const EARLY: &[Rule] = &[
    Optimisation(optimise::launch_shape::choose),
    Optimisation(optimise::team_size::raise_limits),
    Optimisation(optimise::reduction_buffer::fit_the_pool),
    Repair(repair::lastprivate::share_within_team),
    Optimisation(optimise::merge_chunks::default_chunks),
    Optimisation(optimise::cyclic_loops::flatten_all),
    Repair(repair::flang::regions::open_to_workers),
    Repair(repair::by_value::share_with_regions),
    Repair(repair::scan::share_buffers),
    Repair(repair::scan::count_rounds_in_integers),
    Repair(repair::reduced_aggregates::narrow_last_pieces),
    Repair(repair::reduced_aggregates::align_variables),
    Repair(repair::reduced_aggregates::copy_records_as_aligned),
    Repair(repair::miscompiles::copy_by_value_arguments),
];

/// Run on each file once it is optimised, so on what the link will get.
pub const OPTIMISED: &[Rule] = &[
    Repair(repair::miscompiles::unmark_tail_calls),
    Repair(repair::miscompiles::read_constants_as_global),
    Repair(repair::miscompiles::copy_by_value_arguments),
    Repair(repair::flang::debug_info::drop_stray_locations),
    Repair(repair::flang::debug_info::keep_only_lines),
    Repair(repair::flang::maths::use_the_vendors),
    Repair(repair::flang::critical_locks::rename),
];

/// Run on the whole device program before link-time optimisation, while the runtime's entry points
/// are still calls. The linker must load the plugin for these (`--load-pass-plugin`).
pub const LINK: &[Rule] = &[Repair(amd_locks::serialise_lanes)];

/// Run on the whole device program after link-time optimisation, with the runtime inlined.
pub const LATE: &[Rule] = &[
    Repair(amd_locks::stop_in_place),
    Optimisation(optimise::unused_rpc::remove_client),
];

/// Runs the repairs among `rules`, and the optimisations too if `optimises`.
pub fn apply(rules: &[Rule], module: &Module, optimises: bool) -> bool {
    rules.iter().fold(false, |is_edited, rule| match rule {
        Repair(edit) => edit(module) | is_edited,
        Optimisation(edit) => (optimises && edit(module)) | is_edited,
    })
}
