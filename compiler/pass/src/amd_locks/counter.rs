//! Counts locks as the program runs, for turns whose end the code does not show.
//!
//! Only one lane of a wavefront is active in a turn, so the wavefront can share one word of LDS,
//! which helper functions reach too. A turn looks only at how the word has changed since its start,
//! so the word needs no first value, and what lanes add outside a turn does no harm.

use devicertl_abi::symbols::LOCKS_HELD;
use devicertl_llvm::AtomicOperation::LLVMAtomicRMWBinOpAdd;
use devicertl_llvm::{Builder, IntPredicate, Linkage, Module, Opcode, Value, Visibility};

use super::calls::{Calls, TEST, lock_routine};
use super::instructions::intrinsic;

const LDS: u32 = 3;
const CONSTANT: u32 = 4;
/// The narrowest wavefront has 32 lanes, and the largest team 1,024 threads.
const LANE_BITS: u64 = 5;
const WORDS: u64 = 1024 >> LANE_BITS;
/// Where the implicit kernel arguments have the team's 16-bit sizes.
const TEAM_SIZES: u64 = 12;

pub struct Counter<'a> {
    module: &'a Module,
    words: Value,
}

impl<'a> Counter<'a> {
    /// Makes every call of a lock routine count.
    pub fn install(module: &'a Module, calls: &Calls) -> Self {
        let int = module.context().int(32);
        let words = module.add_global(LOCKS_HELD, int.array(WORDS), LDS);
        words.set_initializer(words.value_type().undef());
        words.set_linkage(
            Linkage::LLVMInternalLinkage,
            Visibility::LLVMDefaultVisibility,
        );
        let counter = Self { module, words };
        for call in calls.lock_users().flat_map(Value::instructions) {
            let Some(change) = call.callee().and_then(lock_routine) else {
                continue;
            };
            let code = Builder::after(call);
            let amount = if change == TEST {
                let taken = code.compare(call, IntPredicate::LLVMIntNE, call.type_of().zero());
                code.resize(taken, int)
            } else {
                int.constant(change.most as u64)
            };
            counter.add(&code, amount);
        }
        counter
    }

    pub fn read(&self, code: &Builder) -> Value {
        self.add(code, self.module.context().int(32).zero())
    }

    /// Atomic, so that the optimiser knows that other lanes write it. It orders nothing.
    fn add(&self, code: &Builder, amount: Value) -> Value {
        let int = amount.type_of();
        let index = code.binary(Opcode::LLVMLShr, self.thread(code), int.constant(LANE_BITS));
        code.atomic(
            LLVMAtomicRMWBinOpAdd,
            code.element(int, self.words, index),
            amount,
            "wavefront",
        )
    }

    /// The thread's place in its team, in the order in which threads fill wavefronts.
    fn thread(&self, code: &Builder) -> Value {
        let context = self.module.context();
        let (short, int) = (context.int(16), context.int(32));
        let read = |name: &str, of| intrinsic(self.module, code, name, of, &[]);
        let arguments = read("amdgcn.implicitarg.ptr", context.pointer(CONSTANT));
        let mut thread = read("amdgcn.workitem.id.z", int);
        for (axis, name) in [(1, "amdgcn.workitem.id.y"), (0, "amdgcn.workitem.id.x")] {
            let size = code.element(short, arguments, int.constant(TEAM_SIZES / 2 + axis));
            let size = code.resize(code.load(short, size), int);
            let before = code.binary(Opcode::LLVMMul, thread, size);
            thread = code.binary(Opcode::LLVMAdd, before, read(name, int));
        }
        thread
    }
}
