//! Which rules run at each point of LLVM's pipeline, and in which order.
//!
//! clang may run the plugin twice on a file, so no rule that runs again matches its own output.

use devicertl_llvm::Module;

use crate::{amd_locks, check, optimise, repair};
use Rule::{Optimisation, Repair, RepairOnce};

/// A function that edits a module, and says whether it did.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Makes a program right, and always runs.
    Repair(fn(&Module) -> bool),
    /// A repair that runs only on the front end's own IR, since it would misread optimised code.
    RepairOnce(fn(&Module) -> bool),
    /// Makes a program fast.
    Optimisation(fn(&Module) -> bool),
}

/// Run on each file's host and device code, as the front end wrote it.
pub const EARLY: &[Rule] = &[
    RepairOnce(repair::flang::own_sharing::undo),
    RepairOnce(repair::flang::captures::withdraw),
    Repair(repair::over_aligned::state_alignments),
    Repair(repair::simd_hints::withdraw),
    Repair(repair::thread_limit::fit_to_hardware),
    Optimisation(optimise::free_shape::mark_kernels),
    RepairOnce(repair::combiner_temporaries::bring_home),
    RepairOnce(repair::flang::taskloop_arrays::keep_with_the_task),
    RepairOnce(repair::flang::temporaries::allocate_once),
    RepairOnce(repair::flang::dependence_lists::make_private),
    Optimisation(optimise::reduction_buffer::fit_the_pool),
    RepairOnce(repair::mappers::count_references),
    RepairOnce(repair::strided_update::describe_plainly),
    RepairOnce(repair::allocate::make_local),
    RepairOnce(repair::teams_loop::run_each_iteration_once),
    RepairOnce(repair::conditional_lastprivate::keep_for_each_thread),
    RepairOnce(repair::noalias::remove_where_shared),
    RepairOnce(repair::team_variables::share),
    Optimisation(optimise::merge_chunks::default_chunks),
    Optimisation(optimise::cyclic_loops::flatten_all),
    Repair(repair::flang::regions::open_to_workers),
    RepairOnce(repair::flang::regions::share_in_procedures),
    RepairOnce(repair::stack_variables::share_with_regions),
    RepairOnce(repair::forwarding::hide_blocks),
    RepairOnce(repair::forwarding::hide_globals),
    RepairOnce(repair::local_statics::initialise_once),
    RepairOnce(repair::atomic_compare::capture_one_for_true),
    Repair(repair::atomic_order::add_fences),
    Repair(repair::flang::complex_calls::name_flangs_forms),
    Repair(repair::library_constants::define),
    Optimisation(optimise::range_checks::pass_in_registers),
    Repair(repair::scan::count_rounds_in_integers),
    Repair(repair::reduced_aggregates::narrow_last_pieces),
    Repair(repair::reduced_aggregates::align_variables),
    Repair(repair::reduced_aggregates::load_pieces_unaligned),
    Repair(repair::reduced_aggregates::copy_records_as_aligned),
    RepairOnce(repair::reduced_aggregates::combine_as_aligned),
    Repair(repair::miscompiles::copy_by_value_arguments),
];

/// Run on each file once it is optimised, so on what the link will get.
pub const OPTIMISED: &[Rule] = &[
    Repair(repair::over_aligned::pad_blocks),
    Repair(repair::stale_frees::remove),
    Repair(repair::indirect_calls::look_up),
    Repair(repair::miscompiles::unmark_tail_calls),
    Repair(repair::miscompiles::read_constants_as_global),
    Repair(repair::miscompiles::copy_by_value_arguments),
    Repair(repair::nvidia_back_end::keep_long_moves),
    Repair(repair::nvidia_back_end::swap_plainly_on_the_stack),
    Repair(repair::frame_pointers::avoid_or_align),
    Repair(repair::unknown_stack::mark_file),
    Repair(repair::flang::debug_info::drop_stray_locations),
    Repair(repair::flang::debug_info::locate_calls),
    Repair(repair::flang::debug_info::keep_only_lines),
    Repair(repair::flang::task_routines::add_results),
    Repair(repair::flang::maths::use_the_vendors),
    Repair(repair::flang::critical_locks::rename),
];

/// Run on the whole device program before link-time optimisation, while the runtime's entry points
/// are still calls. The linker must load the plugin for these (`--load-pass-plugin`).
pub const LINK: &[Rule] = &[
    Repair(repair::flang::heap::use_the_device_heap),
    Repair(amd_locks::serialise_lanes),
    Repair(repair::idle_workers::hide_their_work),
    Repair(repair::indirect_calls::look_up),
];

/// Run after [`LINK`], if the link is at `-O1`, `-O2` and `-O3` in turn.
pub const LINK_AT_LEVEL: [&[Rule]; 3] = [
    &[Optimisation(optimise::isolate::set_aside::<1>)],
    &[Optimisation(optimise::isolate::set_aside::<2>)],
    &[Optimisation(optimise::isolate::set_aside::<3>)],
];

/// Run on the whole device program after link-time optimisation, with the runtime inlined.
pub const LATE: &[Rule] = &[
    Optimisation(optimise::isolate::bring_back),
    Repair(repair::stale_frees::remove),
    Optimisation(optimise::unused_state::remove),
    Optimisation(optimise::launch_hint::describe_kernels),
    Repair(repair::nvidia_back_end::keep_long_moves),
    Repair(repair::nvidia_back_end::swap_plainly_on_the_stack),
    Repair(repair::frame_pointers::avoid_or_align),
    Repair(repair::unknown_stack::mark_kernels),
    Optimisation(optimise::parameter_uses::describe_kernels),
    Repair(amd_locks::stop_in_place),
    Repair(repair::relayed_stores::wait_for_them),
    Optimisation(optimise::unused_rpc::remove_client),
];

/// What `--check` adds at each of those four points.
pub const CHECK: [&[Rule]; 4] = [
    &[Repair(check::instrument_host_code)],
    &[Repair(check::mark_device_code)],
    &[],
    &[],
];

/// Runs the repairs among `rules`, and the optimisations too if `optimises`.
pub fn apply(rules: &[Rule], module: &Module, optimises: bool) -> bool {
    let is_first =
        rules.iter().any(|it| matches!(it, RepairOnce(_))) && module.mark("devicertl.repaired");
    rules.iter().fold(false, |is_edited, rule| match rule {
        RepairOnce(edit) => (is_first && edit(module)) | is_edited,
        Repair(edit) => edit(module) | is_edited,
        Optimisation(edit) => (optimises && edit(module)) | is_edited,
    })
}
