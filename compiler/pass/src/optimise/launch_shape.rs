//! Chooses teams and threads for a loop whose user named neither.
//!
//! This edits host code, which alone knows the clauses and the trip count. It learns what a kernel
//! does from the region's host version. OpenMP leaves the shape to the implementation, so a poor
//! guess can cost time but not correctness.

use devicertl_abi::entry_points::host::{FORK_BODY, FORK_CALL, FORK_TEAMS, REDUCE};
use devicertl_abi::entry_points::static_init;
use devicertl_abi::entry_points::target_kernel::{self, field};
use devicertl_abi::{schedule, symbols};
use devicertl_llvm::IntPredicate::{LLVMIntUGE, LLVMIntULT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMGetElementPtr, LLVMUDiv};
use devicertl_llvm::{Builder, Module, Place, Value};

use crate::ir::queries::{
    calls_in, calls_in_region, calls_of, concerns_shape, is_read_from, only, outside_functions,
    stores_to, users_by,
};
use crate::ir::remark::{edit_each, missed};
use crate::ir::static_loop::Init;
use crate::optimise::team_size::LARGEST_CHOSEN;

/// The shape for trip counts of `from` and more, up to the next tier. Below the first tier, and
/// where a tier has 0, libomptarget chooses.
struct Tier {
    from: u64,
    threads: u64,
    iterations_per_team: u64,
    most_teams: u64,
}

const fn tier(from: u64, threads: u64, iterations_per_team: u64, most_teams: u64) -> Tier {
    Tier {
        from,
        threads,
        iterations_per_team,
        most_teams,
    }
}

/// Many short-lived teams: the hardware balances them, and no long last wave runs half empty.
/// With one iteration a thread, starting the teams would be the bottleneck for small elements.
const STREAM: &[Tier] = &[
    tier(1 << 15, 128, 128, MANY),
    tier(1 << 17, LARGEST_CHOSEN, 256, MANY),
    tier(1 << 19, LARGEST_CHOSEN, 512, MANY),
    tier(1 << 22, LARGEST_CHOSEN, 1024, MANY),
];

/// Variables escape to unknown functions, and fit a team's shared stack best in the small teams
/// that libomptarget gives to short loops.
const LONG_STREAM: &[Tier] = STREAM.split_at(2).1;

/// Few teams, since each pays for a reduction, and all of them on the device at once.
const REDUCTION: &[Tier] = &[
    tier(1 << 13, 64, 64, 512),
    tier(1 << 14, 128, 128, 512),
    tier(1 << 16, LARGEST_CHOSEN, 256, 512),
];

/// With few rows, large teams fill the device. With many, small ones waste less on barriers.
const fn rows(small_team: u64) -> [Tier; 3] {
    [
        tier(1, LARGEST_CHOSEN, 1, MANY),
        tier(513, 0, 1, 0),
        tier(4096, small_team, 1, 1 << 15),
    ]
}

/// Smaller teams could not use all of a multiprocessor's threads.
const ROWS: &[Tier] = &rows(64);
/// One warp reduces without shared memory, and its unrolled loop needs no more threads.
const REDUCED_ROWS: &[Tier] = &rows(32);

const MANY: u64 = 1 << 20;

/// The count of an empty loop may have wrapped around, and would ask for the largest grid.
const TOO_MANY_TRIPS: u64 = 1 << 31;

const AMD: &[u8] = b"amdgcn-";

pub fn choose(module: &Module) -> bool {
    let launches = calls_of(module, target_kernel::NAME);
    let remark = "chose the teams and threads from the loop's trip count";
    !launches.is_empty()
        && !embeds_amd_code(module)
        && edit_each(launches, remark, |launch| shape(module, launch))
}

/// The tiers were measured on NVIDIA, and one launch serves every GPU that the file is built for.
fn embeds_amd_code(module: &Module) -> bool {
    let mut images = module.globals();
    images.retain(|global| global.section() == symbols::OFFLOADING_SECTION);

    images
        .into_iter()
        .filter_map(Value::initializer)
        .filter_map(Value::bytes)
        .any(|bytes| bytes.windows(AMD.len()).any(|window| window == AMD))
}

fn shape(module: &Module, launch: Value) -> Option<()> {
    let clauses = [target_kernel::TEAMS, target_kernel::THREADS];
    if clauses
        .iter()
        .any(|&it| launch.operand(it).as_int() != Some(0))
    {
        return missed(launch, "kept the launch shape, which the region fixes");
    }
    let field = |index| store_to_field(launch.operand(target_kernel::ARGUMENTS), index);
    let trips = field(field::TRIP_COUNT)?.operand(0);
    if field(field::VERSION)?.operand(0).as_int() != Some(target_kernel::VERSION.into())
        || trips.as_int() == Some(0)
    {
        return None;
    }
    let stores = [field(field::TEAMS)?, field(field::THREADS)?];
    let id = launch.operand(target_kernel::REGION_ID).name();
    let region = module.function(id.strip_prefix('.')?.strip_suffix(".region_id")?)?;
    let tiers = tiers_for(region).or_else(|| {
        missed(
            launch,
            "kept the launch shape: the region is not one plain loop, or asks about its shape",
        )
    })?;

    let code = Builder::before(stores[0]);
    for (position, count) in (0..).zip(counts(&code, tiers, trips)) {
        let (store, count) = (
            stores[position],
            code.resize(count, trips.context().int(32)),
        );
        store.set_operand(0, code.with_field(store.operand(0), 0, count));
        launch.set_operand(clauses[position], count);
    }
    Some(())
}

fn store_to_field(structure: Value, index: u32) -> Option<Value> {
    let fields = users_by(structure, LLVMGetElementPtr).into_iter();
    let fields =
        fields.filter(|it| it.operands().get(2).and_then(|at| at.as_int()) == Some(index.into()));
    only(fields.flat_map(stores_to))
}

/// `None` for a region that is not one plain `distribute` loop, or that may care about its shape.
fn tiers_for(region: Value) -> Option<&'static [Tier]> {
    let outside = outside_functions(region);
    if outside.iter().copied().any(concerns_shape) {
        return None;
    }
    let teams = only(calls_in_region(region, FORK_TEAMS))?.operand(FORK_BODY);
    let distribute = Init(only(calls_in_region(teams, static_init::FOR))?);
    if distribute.schedule() != Some(schedule::DISTRIBUTE) {
        return None;
    }
    let forks = calls_in(distribute.0.block().function(), FORK_CALL);
    let is_given_chunk = |fork: &Value| {
        let first_argument = fork.operand(FORK_BODY + 1);
        is_read_from(first_argument, distribute.lower())
    };
    let is_combined = forks.iter().any(is_given_chunk);
    let reduces = !calls_in_region(teams, REDUCE).is_empty();
    let is_known = outside.iter().copied().all(is_library);
    if is_combined {
        return Some(match (reduces, is_known) {
            (true, _) => REDUCTION,
            (false, true) => STREAM,
            (false, false) => LONG_STREAM,
        });
    }
    // Unknown code may open parallel regions with a `num_threads` that small teams cannot meet.
    if reduces || forks.is_empty() || !is_known {
        return None;
    }
    let is_reduce = |function: &Value| function.name().starts_with(REDUCE);
    Some(if outside.iter().any(is_reduce) {
        REDUCED_ROWS
    } else {
        ROWS
    })
}

/// Intrinsics, the runtime and the C library are declared not to throw; users' functions rarely are.
fn is_library(function: Value) -> bool {
    function.is_declaration() && function.has_attribute(Place::Function, "nounwind")
}

/// Code that looks up the numbers of teams and of threads.
fn counts(code: &Builder, tiers: &[Tier], trips: Value) -> [Value; 2] {
    let number = |value| trips.type_of().constant(value);
    let mut counts = [number(0); 2];
    for tier in tiers {
        let rounded_up = code.binary(LLVMAdd, trips, number(tier.iterations_per_team - 1));
        let teams = code.binary(LLVMUDiv, rounded_up, number(tier.iterations_per_team));
        let offered = [code.at_most(teams, tier.most_teams), number(tier.threads)];
        let applies = code.compare(trips, LLVMIntUGE, number(tier.from));
        counts = [0, 1].map(|which| code.select(applies, offered[which], counts[which]));
    }
    let plausible = code.compare(trips, LLVMIntULT, number(TOO_MANY_TRIPS));
    counts.map(|count| code.select(plausible, count, number(0)))
}
