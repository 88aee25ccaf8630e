//! Finds the NVIDIA kernels whose teams and threads nobody has named or may ask for.
//!
//! Only the front end's IR shows that. Such a kernel is marked for [`super::launch_hint`], and may
//! have larger teams than the compiler allowed for. A clause of the user's still holds, because the
//! host passes it at every launch.

use devicertl_abi::entry_points::{
    LOOP_TYPES, PREFIX, parallel, parallel_reduce, static_init, static_loop, teams_reduce,
};
use devicertl_abi::environment::Setting;
use devicertl_abi::launch_hint::Work;
use devicertl_abi::schedule;
use devicertl_llvm::{Attribute, Module, Place, Value, release};

use crate::ir::environment::Environment;
use crate::ir::queries::{
    calls_in_region, calls_of, concerns_shape, kernels, only, outside_functions,
};
use crate::ir::remark::{edit_each, missed};
use crate::ir::static_loop::Init;
use crate::ir::thread_limit::{NVIDIA_LIMIT, set_limit};

/// The largest team that still leaves each thread every register.
const LARGEST_TEAM: u64 = 256;
const NVIDIA_DEFAULT: &str = "128";

/// The attribute that holds a marked kernel's [`Work`].
const WORK: &str = "devicertl-work";

pub fn work_of(kernel: Value) -> Option<Work> {
    kernel.text_attribute(WORK)?.parse().ok().map(Work)
}

pub fn mark_kernels(module: &Module) -> bool {
    let remark = "left the teams and threads to be chosen at each launch";
    edit_each(kernels(module), remark, |kernel| mark(module, kernel))
}

fn mark(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    if kernel.text_attribute(NVIDIA_LIMIT)? != NVIDIA_DEFAULT
        || kernel.has_attribute(Place::Function, "nvvm.minctasm")
        // This is the only trace of `launch_bounds(128)`.
        || environment.get(Setting::MinTeams) != Some(0)
    {
        return None;
    }
    let outside = outside_functions(kernel);
    let calls = |name: &str| outside.iter().any(|function| function.name() == name);
    let (reduces, flangs_body) = (
        calls(teams_reduce::name(release())),
        flangs_loop_body(module, kernel),
    );
    let work = match (flangs_body.is_some() || is_combined(kernel)?, reduces) {
        (true, true) => Work::REDUCTION,
        (true, false) => Work::LOOP,
        (false, false) if has_plain_rows(kernel, &outside) => match calls(parallel_reduce::NAME) {
            true => Work::REDUCED_ROWS,
            false => Work::ROWS,
        },
        (false, _) => return None,
    };
    // Around the body, flang asks for the number of threads itself.
    let users_calls = flangs_body.map_or(outside, outside_functions);
    if users_calls.into_iter().any(concerns_shape) {
        return missed(
            kernel,
            "kept the default teams and threads: the region may ask for them",
        );
    }
    set_limit(kernel, &environment, LARGEST_TEAM);
    kernel.add_attribute(Place::Function, Attribute::Text(WORK, &work.0.to_string()));
    Some(())
}

/// Whether clang's kernel is a `distribute parallel for`, or else a bare `distribute`. `None` if it
/// is neither, or has a `dist_schedule` chunk.
fn is_combined(kernel: Value) -> Option<bool> {
    let distribute = Init(only(calls_in_region(kernel, static_init::DISTRIBUTE))?);
    let is_bare = distribute.schedule() == Some(schedule::DISTRIBUTE);
    (is_bare || distribute.has_default_chunk()).then_some(!is_bare)
}

/// Whether the teams open parallel regions, and none that could want more threads than it gets.
fn has_plain_rows(kernel: Value, outside: &[Value]) -> bool {
    let regions = calls_in_region(kernel, parallel::NAME);
    let takes_any = |call: &Value| call.operand(parallel::NUM_THREADS).as_int() == Some(-1);
    let is_known = |function: &Value| {
        let name = function.name();
        name.starts_with(PREFIX) || name.starts_with("llvm.")
    };
    !regions.is_empty() && regions.iter().all(takes_any) && outside.iter().all(is_known)
}

/// The function that holds an iteration, if flang's kernel is a `distribute parallel do` with no chunks.
fn flangs_loop_body(module: &Module, kernel: Value) -> Option<Value> {
    let outlined = kernel.name() + "..";
    let loops =
        LOOP_TYPES.map(|it| calls_of(module, &format!("{}{it}", static_loop::DISTRIBUTE_FOR)));
    let is_kernels = |call: &Value| call.block().function().name().starts_with(&outlined);
    let call = only(loops.concat().into_iter().filter(is_kernels))?;
    let chunks = static_loop::DISTRIBUTE_FOR_CHUNKS.map(|at| call.operand(at).as_int());
    (chunks == [Some(0); 2]).then(|| call.operand(static_loop::BODY))
}
