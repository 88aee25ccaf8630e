//! The loops that clang writes around a call of `__kmpc_*_static_init_*`.
//!
//! ```text
//! init(.., schedule, &is_last, &lower, &upper, &stride, 1, chunk)
//!
//! strided:  for (i = lower; i <= last; i += stride) body
//! chunked:  for (; (i = lower) <= min(upper, last); lower += stride, upper += stride)
//!               for (; i <= upper; i += 1) body
//! ```
//!
//! Iterations are numbered from 0, and `upper` holds `last` before the call.

use devicertl_abi::entry_points::{HARDWARE_THREADS, parallel_reduce, static_init};
use devicertl_abi::schedule::{DISTRIBUTE_CHUNKED, STATIC_CHUNKED};
use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntUGE, LLVMIntULE};
use devicertl_llvm::Opcode::{
    LLVMAdd, LLVMBr, LLVMICmp, LLVMLoad, LLVMSExt, LLVMStore, LLVMSub, LLVMUDiv, LLVMZExt,
};
use devicertl_llvm::{Builder, Type, Value};

use super::queries::{calls, calls_in, is_read_from, only, stores_to, users_by};

/// A call of a static init function.
#[derive(Clone, Copy)]
pub struct Init(pub Value);

impl Init {
    pub fn schedule(self) -> Option<i32> {
        self.0
            .operand(static_init::SCHEDULE)
            .as_int()
            .map(|it| it as i32)
    }

    pub fn lower(self) -> Value {
        self.0.operand(static_init::LOWER)
    }

    pub fn upper(self) -> Value {
        self.0.operand(static_init::UPPER)
    }

    pub fn stride(self) -> Value {
        self.0.operand(static_init::STRIDE)
    }

    pub fn chunk(self) -> Value {
        self.0.operand(static_init::CHUNK)
    }

    /// The type of iteration numbers.
    pub fn index(self) -> Type {
        self.chunk().type_of()
    }

    pub fn is_signed(self) -> bool {
        !self.0.callee().is_some_and(|it| it.name().ends_with('u'))
    }

    pub fn largest_unsigned(self) -> u64 {
        match self.index() == self.0.context().int(32) {
            true => u32::MAX.into(),
            false => u64::MAX,
        }
    }

    pub fn set_chunk(self, chunk: Value) {
        self.0.set_operand(static_init::CHUNK, chunk);
    }

    /// Says whether this team or thread runs the last iteration.
    pub fn set_is_last(self, code: &Builder, flag: Value) {
        let word = self.0.context().int(32);
        code.store(
            code.resize(flag, word),
            self.0.operand(static_init::IS_LAST),
        );
    }

    /// What a variable holds before the call.
    pub fn given(self, variable: Value) -> Value {
        Builder::before(self.0).load(self.index(), variable)
    }

    /// Whether this is the `distribute` of an SPMD kernel's `distribute parallel for`, with the
    /// chunk that clang chose: the team's size. A user's chunk is never that call.
    pub fn has_default_chunk(self) -> bool {
        let chunk = match self.chunk().opcode() {
            Some(LLVMSExt | LLVMZExt) => self.chunk().operand(0),
            _ => self.chunk(),
        };
        self.schedule() == Some(DISTRIBUTE_CHUNKED) && calls(chunk, HARDWARE_THREADS)
    }

    /// Whether threads take one iteration each, in turn.
    pub fn is_cyclic(self) -> bool {
        self.schedule() == Some(STATIC_CHUNKED) && self.chunk().as_int() == Some(1)
    }

    /// The branch that enters the body or leaves, if the loop has only one.
    pub fn only_test(self) -> Option<Value> {
        only(branches_on(self.starts().next()?.operand(1)))
    }

    /// The stores that copy `lower` to `i`.
    fn starts(self) -> impl Iterator<Item = Value> {
        let loads = users_by(self.lower(), LLVMLoad).into_iter();
        loads.flat_map(|load| users_by(load, LLVMStore))
    }
}

/// A loop of either form.
pub struct StaticLoop {
    pub init: Init,
    /// The branch that enters the body or leaves.
    test: Value,
    /// In the chunked form, the branch that enters a chunk or leaves.
    chunk_test: Option<Value>,
    /// The addition that advances `i`.
    step: Value,
}

impl StaticLoop {
    pub fn around(init: Init) -> Option<Self> {
        let start = only(init.starts())?;
        let counter = start.operand(1);
        let advance = only(stores_to(counter).into_iter().filter(|&it| it != start))?;
        let step = advance.operand(0);
        if step.opcode() != Some(LLVMAdd) || !is_read_from(step.operand(0), counter) {
            return None;
        }
        let (chunk_tests, tests): (Vec<_>, Vec<_>) =
            branches_on(counter).partition(|branch| branch.block() == start.block());
        let (test, chunk_test) = (only(tests)?, only(chunk_tests));
        let steps_as_its_form_does = match chunk_test {
            Some(_) => step.operand(1).as_int() == Some(1),
            None => is_read_from(step.operand(1), init.stride()),
        };
        steps_as_its_form_does.then_some(Self {
            init,
            test,
            chunk_test,
            step,
        })
    }

    pub fn is_strided(&self) -> bool {
        self.chunk_test.is_none()
    }

    /// Makes a cyclic loop run `lower`, `lower + stride` and so on up to `last` as one simple loop,
    /// whose test cannot overflow. `stride` writes code just after the init call, and may set `lower`.
    pub fn rewrite(&self, stride: impl FnOnce(&Builder) -> Value) {
        let (init, index) = (self.init, self.init.index());
        let flag = index.context().int(1);
        let last = init.given(init.upper());
        let more = Builder::variable(init.0, flag, c"devicertl.more");

        let start = Builder::after(init.0);
        let stride = stride(&start);
        let first = start.load(index, init.lower());
        start.store(start.compare(first, LLVMIntULE, last), more);

        let step = Builder::before(self.step);
        self.step.set_operand(1, stride);
        if self.reduces() || self.has_hints() {
            // With a known count the loop is unrolled, and several loads are in flight at once.
            // Other loops mostly store, which holds the next loads back: they are spared the division.
            let left = Builder::variable(init.0, index, c"devicertl.left");
            let is_zero = start.compare(stride, LLVMIntEQ, index.zero());
            let divisor = start.select(is_zero, index.constant(1), stride);
            let span = start.binary(LLVMSub, last, first);
            start.store(start.binary(LLVMUDiv, span, divisor), left);
            let count = step.load(index, left);
            step.store(step.compare(count, LLVMIntNE, index.zero()), more);
            step.store(step.binary(LLVMSub, count, index.constant(1)), left);
        } else {
            let span = step.binary(LLVMSub, last, self.step.operand(0));
            step.store(step.compare(span, LLVMIntUGE, stride), more);
        }

        let condition = Builder::before(self.test).load(flag, more);
        self.test.set_operand(0, condition);
        if let Some(chunk_test) = self.chunk_test {
            also_require(chunk_test, more);
        }
    }

    /// [`Self::rewrite`], with the stride that the runtime gave.
    pub fn rewrite_with_own_stride(&self) {
        self.rewrite(|code| code.load(self.init.index(), self.init.stride()));
    }

    /// Whether a pragma asks for unrolling, which takes a known count.
    pub fn has_hints(&self) -> bool {
        let hints = self.latch().loop_hints();
        hints.iter().any(|it| it.starts_with("llvm.loop.unroll"))
    }

    /// The branch back to the test.
    pub fn latch(&self) -> Value {
        let instructions = self.step.block().instructions();
        *instructions.last().expect("it has the step")
    }

    pub fn reduces(&self) -> bool {
        let function = self.init.0.block().function();
        !calls_in(function, parallel_reduce::NAME).is_empty()
    }
}

/// Makes `branch` take its first way only while the flag at `address` is set.
pub fn also_require(branch: Value, address: Value) {
    let (code, condition) = (Builder::before(branch), branch.operand(0));
    let flag = condition.type_of();
    let both = code.select(code.load(flag, address), condition, flag.zero());
    branch.set_operand(0, both);
}

/// The branches on a comparison of the variable `counter`.
fn branches_on(counter: Value) -> impl Iterator<Item = Value> {
    users_by(counter, LLVMLoad)
        .into_iter()
        .flat_map(|load| {
            [
                vec![load],
                users_by(load, LLVMSExt),
                users_by(load, LLVMZExt),
            ]
            .concat()
        })
        .flat_map(|value| users_by(value, LLVMICmp))
        .flat_map(|comparison| users_by(comparison, LLVMBr))
}
