//! One parallel region for each team in `distribute parallel for`.
//!
//! Without `dist_schedule`, clang deals out chunks of one iteration a thread, and opens a parallel
//! region, with its barriers and its reduction, for every chunk. Here the first region is given
//! all of its team's chunks, and steps over those of the other teams. Each iteration stays on the
//! thread that would have run it, so accesses stay coalesced and `lastprivate` finds its thread.

use devicertl_llvm::IntPredicate::{LLVMIntNE, LLVMIntUGE};
use devicertl_llvm::Opcode::{LLVMAnd, LLVMMul, LLVMSExt, LLVMStore, LLVMSub, LLVMZExt};
use devicertl_llvm::{Module, Value};

use crate::code::Code;
use crate::reach::{
    calls, calls_in, calls_in_region, is_private_to_its_user, is_read_from, kernels,
};
use crate::static_loop::{
    DISTRIBUTE_CHUNKED, DISTRIBUTE_INIT, FOR_INIT, Init, StaticLoop, also_require,
};
use crate::{count_edits, only, team_size};

const TEAM_SIZE: &str = "__kmpc_get_hardware_num_threads_in_block";

/// The two loops of the construct, and the call between them.
struct Nest {
    chunks: Init,
    /// The branch that starts a chunk or leaves.
    chunk_test: Value,
    parallel: Value,
    /// The store that hands a chunk's last iteration to the region.
    bound: Value,
    iterations: StaticLoop,
}

pub fn default_chunks(module: &Module) -> bool {
    let widen = |kernel| {
        let Some(nest) = Nest::of(kernel) else {
            return false;
        };
        team_size::keep_unfolded(kernel);
        nest.widen(module);
        true
    };
    count_edits(kernels(module), widen) > 0
}

/// Clang's own chunk, which it uses only in SPMD kernels, is this call. A user's never is.
fn is_team_size(chunk: Value) -> bool {
    match chunk.opcode() {
        Some(LLVMSExt | LLVMZExt) => is_team_size(chunk.operand(0)),
        _ => calls(chunk, TEAM_SIZE),
    }
}

impl Nest {
    fn of(kernel: Value) -> Option<Self> {
        let outer = Init(only(calls_in_region(kernel, DISTRIBUTE_INIT))?);
        if outer.schedule() != Some(DISTRIBUTE_CHUNKED) || !is_team_size(outer.chunk()) {
            return None;
        }
        let teams = outer.0.block().function();
        let parallel = only(calls_in(teams, "__kmpc_parallel_60"))?;
        let bound = only(teams.instructions().into_iter().filter(|store| {
            store.opcode() == Some(LLVMStore)
                && store.operand(0).type_of().address_space().is_some()
                && is_read_from(store.operand(0), outer.upper())
        }))?;
        let region = Some(parallel.operand(5)).filter(|&it| is_private_to_its_user(it))?;
        let inner = Init(only(calls_in_region(region, FOR_INIT))?);
        Some(Self {
            chunks: outer,
            chunk_test: outer.only_test()?,
            parallel,
            bound,
            iterations: StaticLoop::around(inner)
                .filter(|found| inner.is_cyclic() && found.is_strided())?,
        })
    }

    fn widen(&self, module: &Module) {
        let context = module.context();
        let (word, wide) = (context.int(32), context.int(64));
        let team_size = module.declare(TEAM_SIZE, word.function(&[]));
        let team_count = module.declare("omp_get_num_teams", word.function(&[]));
        let always = self.hand_over_every_chunk(team_size);

        let init = self.iterations.init;
        let index = init.index();
        let (first, last) = (init.given(init.lower()), init.given(init.upper()));
        self.iterations.rewrite(|code| {
            let threads = code.resize(code.call(team_size), wide);
            let teams = code.resize(code.call(team_count), wide);
            let mut grid = code.binary(LLVMMul, teams, threads);
            if index == word {
                grid = code.resize(code.at_most(grid, u32::MAX.into()), word);
            }
            if always {
                return grid;
            }
            // A range longer than a chunk shows that the region was given every chunk.
            let span = code.resize(code.binary(LLVMSub, last, first), wide);
            let widened = code.compare(span, LLVMIntUGE, threads);
            code.select(widened, grid, code.load(index, init.stride()))
        });
    }

    /// Ends the outer loop after one region, unless `if` or `num_threads` leaves that region
    /// fewer threads than a chunk has iterations. Says whether it is known never to.
    fn hand_over_every_chunk(&self, team_size: Value) -> bool {
        let init = self.chunks;
        let context = init.0.context();
        let flag = context.int(1);
        let last = init.given(init.upper());
        let chunks_left = Code::variable(init.0, flag, c"devicertl.chunks_left");
        Code::before(init.0).store(flag.constant(1), chunks_left);
        also_require(self.chunk_test, chunks_left);

        let code = Code::before(self.parallel);
        let (condition, threads) = (self.parallel.operand(2), self.parallel.operand(3));
        let mut whole_team = code.compare(condition, LLVMIntNE, condition.type_of().zero());
        if threads.as_int() != Some(-1) {
            let enough = code.compare(threads, LLVMIntUGE, code.call(team_size));
            whole_team = code.binary(LLVMAnd, whole_team, enough);
        }
        let chunk_end = self.bound.operand(0);
        let loop_end = code.to_pointer(code.resize(last, context.int(64)), chunk_end.type_of());
        let end = code.select(whole_team, loop_end, chunk_end);
        code.store(end, self.bound.operand(1));
        let left = code.select(whole_team, flag.zero(), flag.constant(1));
        code.store(left, chunks_left);
        whole_team == flag.constant(1)
    }
}
