//! `teams loop` directly inside `target`. LLVM 22 and 23 need it.
//!
//! clang makes the kernel SPMD, as if a parallel region ran each chunk of the loop, but writes no such
//! region. So every thread of a team runs the first iteration of each chunk, and none runs the others.

use devicertl_abi::entry_points::{
    HARDWARE_THREAD, HARDWARE_THREADS, parallel, static_init, teams_reduce,
};
use devicertl_abi::environment::{Mode, Setting};
use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntULT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAlloca, LLVMAnd, LLVMMul, LLVMSub, LLVMURem};
use devicertl_llvm::{Builder, Module, Value, release};

use crate::ir::address::{contents, origin};
use crate::ir::environment::{Environment, spmd_kernels};
use crate::ir::globalized::globalize;
use crate::ir::queries::{
    calls_in, calls_in_region, is_read_from, only, outside_functions, stores_to,
};
use crate::ir::region::add_wrapper;
use crate::ir::remark::{edit_each, missed};
use crate::ir::roots::{is_runtime, writes_nothing};
use crate::ir::static_loop::Init;
use crate::ir::thread_limit::{add_main_warp, keep_unfolded};

pub fn run_each_iteration_once(module: &Module) -> bool {
    edit_each(
        spmd_kernels(module),
        "had `teams loop` run each iteration once",
        |kernel| repair(module, kernel),
    )
}

fn repair(module: &Module, kernel: Value) -> Option<()> {
    let init = Init(only(calls_in_region(kernel, static_init::DISTRIBUTE))?);
    let teams = init.0.block().function();
    let hands_on_chunk = |region: &Value| {
        let mut shared = contents(origin(region.operand(parallel::SHARED_VARIABLES))).into_iter();
        shared.any(|it| {
            it.opcode().is_some_and(|_| {
                it.operands()
                    .iter()
                    .any(|&it| is_read_from(it, init.lower()))
            })
        })
    };
    let environment = Environment::of(module, kernel)?;
    // `distribute simd` has no region either, but is launched with one thread.
    let is_simd = environment.get(Setting::MaxThreads) == Some(1);
    if is_simd
        || !init.has_default_chunk()
        || calls_in(teams, parallel::NAME).iter().any(hands_on_chunk)
    {
        return None;
    }
    let advance = only(
        stores_to(init.lower())
            .into_iter()
            .map(|it| it.operand(0))
            .filter(|it| it.opcode() == Some(LLVMAdd)),
    )?;
    let is_for_all_threads = outside_functions(kernel)
        .into_iter()
        .all(any_thread_may_call);
    deal(module, init, advance, is_for_all_threads);
    if is_for_all_threads {
        keep_unfolded(kernel);
    } else {
        make_generic(module, kernel, teams, &environment);
        missed::<()>(
            kernel,
            "one thread of each team runs `teams loop`, which reduces or may open a region",
        );
    }
    Some(())
}

fn any_thread_may_call(function: Value) -> bool {
    let name = function.name();
    match is_runtime(function) {
        true => ![parallel::NAME, teams_reduce::name(release())].contains(&name.as_str()),
        false => name.starts_with("llvm.") || writes_nothing(function),
    }
}

/// Deals single iterations in turn: to the teams, or to all their threads.
fn deal(module: &Module, init: Init, advance: Value, is_for_all_threads: bool) {
    let (index, wide) = (init.index(), module.context().int(64));
    let last = init.given(init.upper());
    let code = Builder::after(init.0);
    let ask = |name| {
        code.resize(
            code.call_named(module, name, module.context().int(32), &[]),
            wide,
        )
    };
    let [mut rank, mut ranks] = ["omp_get_team_num", "omp_get_num_teams"].map(ask);
    if is_for_all_threads {
        let [thread, threads] = [HARDWARE_THREAD, HARDWARE_THREADS].map(ask);
        rank = code.binary(LLVMAdd, code.binary(LLVMMul, rank, threads), thread);
        ranks = code.binary(LLVMMul, ranks, threads);
    }
    let count = code.resize(code.binary(LLVMAdd, last, index.constant(1)), wide);
    code.store(code.resize(code.lesser(rank, count), index), init.lower());
    code.store(last, init.upper());
    code.store(index.zero(), init.stride());
    let has_last = code.compare(
        code.binary(LLVMURem, code.resize(last, wide), ranks),
        LLVMIntEQ,
        rank,
    );
    let has_any = code.compare(rank, LLVMIntULT, count);
    init.set_is_last(&code, code.binary(LLVMAnd, has_any, has_last));

    // The step stops at the loop's end, so that it cannot overflow.
    let code = Builder::before(advance);
    let left = code.binary(LLVMSub, count, code.resize(advance.operand(0), wide));
    advance.set_operand(1, code.resize(code.lesser(ranks, left), index));
}

fn make_generic(module: &Module, kernel: Value, teams: Value, environment: &Environment) {
    environment.set(Setting::Mode, Mode::GENERIC.0.into());
    environment.set(Setting::NeedsStateMachine, 1);
    add_main_warp(kernel, environment);
    for region in calls_in(teams, parallel::NAME) {
        add_wrapper(module, region);
    }
    // clang globalizes these in a generic kernel, and the runtime relies on it.
    let lists = calls_in(teams, teams_reduce::name(release()))
        .into_iter()
        .map(|it| origin(it.operand(teams_reduce::list(release()))));
    let reduced: Vec<_> = lists.flat_map(contents).map(origin).collect();
    for variable in reduced
        .into_iter()
        .filter(|it| it.opcode() == Some(LLVMAlloca))
    {
        globalize(module, teams, variable);
    }
}
