//! One parallel region for each team in `distribute parallel for`.
//!
//! Without `dist_schedule`, clang deals out chunks of one iteration a thread, and opens a parallel
//! region, with its barriers and its reduction, for every chunk. OpenMP leaves that schedule to the
//! implementation, so a team may as well get all of its iterations at once.

use devicertl_abi::entry_points::parallel::{self, BODY, CONDITION, NUM_THREADS};
use devicertl_abi::entry_points::{
    HARDWARE_THREAD as THREAD, HARDWARE_THREADS as THREADS, static_init,
};
use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntSGE};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMMul, LLVMSub, LLVMUDiv, LLVMURem};
use devicertl_llvm::{Builder, Module, Value};

use super::grid_loops;
use crate::ir::queries::{calls_in, calls_in_region, is_private_to_its_user, kernels, only};
use crate::ir::remark::{edit_each, missed};
use crate::ir::static_loop::{Init, StaticLoop, also_require};
use crate::ir::thread_limit::keep_unfolded;

const TEAM: &str = "omp_get_team_num";
const TEAMS: &str = "omp_get_num_teams";

/// The two loops of the construct, and the call between them.
struct Nest<'a> {
    module: &'a Module,
    chunks: Init,
    /// The branch that starts a chunk or leaves.
    chunk_test: Value,
    parallel: Value,
    iterations: StaticLoop,
}

pub fn default_chunks(module: &Module) -> bool {
    let remark = "merged each team's chunks into one parallel region";
    edit_each(kernels(module), remark, |kernel| {
        let nest = Nest::of(module, kernel)?;
        if nest.has_every_thread() {
            keep_unfolded(kernel);
            nest.interleave();
            if !nest.iterations.has_hints() {
                grid_loops::keep_plain(kernel, nest.iterations.latch());
            }
        } else if nest.iterations.reduces() {
            nest.enlarge();
        } else {
            return missed(
                kernel,
                "kept the chunks: the region has `if` or `num_threads`",
            );
        }
        Some(())
    })
}

impl<'a> Nest<'a> {
    fn of(module: &'a Module, kernel: Value) -> Option<Self> {
        let chunks = Init(only(calls_in_region(kernel, static_init::DISTRIBUTE))?);
        if !chunks.has_default_chunk() {
            return missed(
                kernel,
                "kept the chunks, which are not the compiler's default",
            );
        }
        let parallel = only(calls_in(chunks.0.block().function(), parallel::NAME))?;
        let region = Some(parallel.operand(BODY)).filter(|&it| is_private_to_its_user(it))?;
        let inner = Init(only(calls_in_region(region, static_init::FOR))?);
        Some(Self {
            module,
            chunks,
            chunk_test: chunks.only_test()?,
            parallel,
            iterations: StaticLoop::around(inner)
                .filter(|found| inner.is_cyclic() && found.is_strided())?,
        })
    }

    /// Whether the region has neither an `if` nor a `num_threads` clause.
    fn has_every_thread(&self) -> bool {
        let argument = |index| self.parallel.operand(index).as_int();
        argument(CONDITION) == Some(1) && argument(NUM_THREADS) == Some(-1)
    }

    /// Gives the first region the rest of the loop, in which it steps over the other teams' chunks.
    /// Each iteration stays on the thread that would have run it, so the grid still sweeps through
    /// memory as one.
    ///
    /// The runtime's answers are all overwritten, since near the integer limits it deals otherwise.
    fn interleave(&self) {
        self.hand_over_the_rest();
        let init = self.iterations.init;
        let (index, wide) = (init.index(), self.module.context().int(64));
        let (start, last) = (init.given(init.lower()), init.given(init.upper()));
        self.iterations.rewrite(|code| {
            let [thread, threads, teams] = [THREAD, THREADS, TEAMS].map(|it| self.ask(code, it));
            let span = code.resize(code.binary(LLVMSub, last, start), wide);
            let offset = code.lesser(thread, code.binary(LLVMAdd, span, wide.constant(1)));
            let first = code.binary(LLVMAdd, start, code.resize(offset, index));
            code.store(first, init.lower());
            let last_thread = code.binary(LLVMURem, span, threads);
            init.set_is_last(code, code.compare(last_thread, LLVMIntEQ, thread));
            let grid = code.binary(LLVMMul, teams, threads);
            code.resize(code.at_most(grid, init.largest_unsigned()), index)
        });
    }

    /// Makes each team's one chunk reach from where its first would begin to the end of the loop.
    fn hand_over_the_rest(&self) {
        let (init, context) = (self.chunks, self.module.context());
        let (index, wide, flag) = (init.index(), context.int(64), context.int(1));
        let last = init.given(init.upper());
        let code = Builder::after(init.0);
        let [team, teams, threads] = [TEAM, TEAMS, THREADS].map(|it| self.ask(&code, it));
        let count = code.resize(code.binary(LLVMAdd, last, index.constant(1)), wide);
        let start = code.lesser(code.binary(LLVMMul, team, threads), count);
        code.store(code.resize(start, index), init.lower());
        code.store(last, init.upper());
        code.store(index.zero(), init.stride());

        // A non-rectangular nest can get here with no iterations.
        let has_any = match init.is_signed() {
            true => code.compare(last, LLVMIntSGE, index.zero()),
            false => code.compare(count, LLVMIntNE, wide.zero()),
        };
        let last_chunk = code.binary(LLVMUDiv, code.resize(last, wide), threads);
        let has_last = code.compare(code.binary(LLVMURem, last_chunk, teams), LLVMIntEQ, team);
        init.set_is_last(&code, code.binary(LLVMAnd, has_any, has_last));

        let is_first = Builder::variable(init.0, flag, c"devicertl.first_chunk");
        code.store(flag.constant(1), is_first);
        Builder::before(self.parallel).store(flag.zero(), is_first);
        also_require(self.chunk_test, is_first);
    }

    /// Where teams may differ in their threads, none can step over the others' chunks. Each gets
    /// one long chunk instead, a whole number of the old ones.
    fn enlarge(&self) {
        let (init, wide) = (self.chunks, self.module.context().int(64));
        let last = init.given(init.upper());
        let code = Builder::before(init.0);
        let [teams, threads] = [TEAMS, THREADS].map(|it| self.ask(&code, it));
        let grid = code.binary(LLVMMul, teams, threads);
        let later_rounds = code.binary(LLVMUDiv, code.resize(last, wide), grid);
        let rounds = code.binary(LLVMAdd, later_rounds, wide.constant(1));
        let chunk = code.binary(LLVMMul, rounds, threads);
        let chunk = code.at_most(chunk, init.largest_unsigned() / 2);
        init.set_chunk(code.resize(chunk, init.index()));
        self.iterations.rewrite_with_own_stride();
    }

    /// The runtime's answer, in 64 bits.
    fn ask(&self, code: &Builder, query: &str) -> Value {
        let context = self.module.context();
        let answer = code.call_named(self.module, query, context.int(32), &[]);
        code.resize(answer, context.int(64))
    }
}
