//! `lastprivate(conditional:)`, which LLVM 22 gets right only once in a program's run.
//!
//! clang keeps the latest iteration that assigned the variable, and the value, in two global variables
//! under a lock. It never resets them, and all teams use the same ones. Here each thread keeps its own
//! pair, and a worksharing construct ends by finding the team's latest.

use devicertl_abi::entry_points::{BARRIER, CRITICAL, END_CRITICAL};
use devicertl_abi::symbols::conditional_lastprivate::{ITERATION, PREFIX};
use devicertl_llvm::AtomicOperation::{LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpXchg};
use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntUGT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMBr, LLVMLoad, LLVMStore};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::address::{instructions_naming, replace_by_local};
use crate::ir::branches::{arm, only_if};
use crate::ir::globalized::team_variable;
use crate::ir::queries::{calls_in, is_gpu, only, users_by};
use crate::ir::remark::edit_each;

pub fn keep_for_each_thread(module: &Module) -> bool {
    let mut is_edited = false;
    for value in module.globals().into_iter().filter(|_| is_gpu(module)) {
        let iteration = (value.name().starts_with(PREFIX))
            .then(|| module.global(&ITERATION.join(&value.name())));
        let Some(iteration) = iteration.flatten() else {
            continue;
        };
        let mut functions: Vec<_> = instructions_naming(value)
            .into_iter()
            .map(|it| it.block().function())
            .collect();
        functions.dedup();
        let remark = "gave each thread its own record of a conditional `lastprivate`";
        is_edited |= edit_each(functions, remark, |function| {
            rewrite(module, function, value, iteration)
        });
    }
    is_edited
}

/// One thread's record.
struct Record<'a> {
    module: &'a Module,
    value: Value,
    iteration: Value,
    is_assigned: Value,
}

fn rewrite(module: &Module, function: Value, value: Value, iteration: Value) -> Option<()> {
    let mut accesses = instructions_naming(value);
    accesses.retain(|it| it.block().function() == function);
    let first = *accesses.first()?;
    for call in [CRITICAL, END_CRITICAL]
        .into_iter()
        .flat_map(|it| calls_in(function, it))
    {
        if call.operand(2).name().contains(&value.name()) {
            call.erase();
        }
    }
    let flag = module.context().int(1);
    let record = Record {
        module,
        is_assigned: Builder::variable(first, flag, c"devicertl.is_assigned"),
        value: replace_by_local(function, value),
        iteration: replace_by_local(function, iteration),
    };
    record.reset(&Builder::after(record.is_assigned));

    // A complex number is read in two parts.
    let mut ends = Vec::new();
    for access in accesses {
        if access.opcode() == Some(LLVMStore) {
            Builder::before(access).store(flag.constant(1), record.is_assigned);
            continue;
        }
        // A `simd` loop has one thread, and no barrier before its copy-out.
        let guards = |it: &Value| {
            it.next().opcode() == Some(LLVMBr)
                && it.next().operands().len() == 3
                && arm(it.next()).contains(&access.block())
        };
        let barrier = calls_in(function, BARRIER).into_iter().find(guards);
        if ends.contains(&barrier.unwrap_or(access)) {
            continue;
        }
        ends.push(barrier.unwrap_or(access));
        barrier.inspect(|&it| record.take_latest_of_team(it));
        let code = Builder::before(barrier.unwrap_or(access));
        let is_assigned = code.load(flag, record.is_assigned);
        record.reset(&code);
        keep_original_unless(is_assigned, access);
    }
    Some(())
}

/// clang reads the value into the private variable, and copies that to the original.
fn keep_original_unless(is_assigned: Value, read: Value) -> Option<()> {
    let private = only(users_by(read, LLVMStore))?.operand(1);
    let mut later = read
        .block()
        .instructions()
        .into_iter()
        .skip_while(|&it| it != read);
    let copy = later.find(|it| it.opcode() == Some(LLVMLoad) && it.operand(0) == private)?;
    let copy_out = only(users_by(copy, LLVMStore))?;
    only_if(is_assigned, copy_out).take(copy_out);
    Some(())
}

impl Record<'_> {
    fn reset(&self, code: &Builder) {
        code.store(self.iteration.allocated_type().zero(), self.iteration);
        code.store(self.is_assigned.allocated_type().zero(), self.is_assigned);
    }

    /// Before clang's `barrier`, gives every thread the value of the team's latest assignment.
    fn take_latest_of_team(&self, barrier: Value) {
        let (module, context) = (self.module, self.module.context());
        let (wide, of) = (context.int(64), self.value.allocated_type());
        let code = Builder::before(barrier);
        // A nested region has one thread, and many run at once: it must not use the team's memory.
        let threads = code.call_named(module, thread_count_routine(module), context.int(32), &[]);
        let code = only_if(
            code.compare(threads, LLVMIntUGT, threads.type_of().constant(1)),
            barrier,
        );
        let meet = |code: &Builder| {
            code.call(
                barrier.callee().expect("it is a call"),
                &barrier.arguments(),
            )
        };
        let latest = team_variable(module, "devicertl.latest", wide, 8);
        let value = team_variable(module, "devicertl.latest_value", of, self.value.alignment());

        // Iterations count from 1 here, and 0 is none. Each barrier orders one step before the next.
        let is_assigned = code.load(context.int(1), self.is_assigned);
        let iteration = code.resize(
            code.load(self.iteration.allocated_type(), self.iteration),
            wide,
        );
        let own = code.select(
            is_assigned,
            code.binary(LLVMAdd, iteration, wide.constant(1)),
            wide.zero(),
        );
        code.atomic(LLVMAtomicRMWBinOpXchg, latest, wide.zero(), "");
        meet(&code);
        code.atomic(LLVMAtomicRMWBinOpUMax, latest, own, "");
        meet(&code);
        let latest = code.load(wide, latest);
        let has_latest = code.binary(LLVMAnd, is_assigned, code.compare(latest, LLVMIntEQ, own));
        let last_meeting = meet(&code);
        code.store(code.load(of, value), self.value);
        code.store(
            code.compare(latest, LLVMIntNE, wide.zero()),
            self.is_assigned,
        );
        let code = only_if(has_latest, last_meeting);
        code.store(code.load(of, self.value), value);
    }
}

/// Without LTO the file's copy of the runtime has only what clang's code called. Another copy knows the
/// team only if the kernel calls a function that openmp-opt does not know, as it does not Fortran's name.
fn thread_count_routine(module: &Module) -> &'static str {
    let is_here = |name| module.function(name).is_some_and(|it| !it.is_declaration());
    match is_here(BARRIER) && !is_here("omp_get_num_threads") {
        true => "omp_get_num_threads_",
        false => "omp_get_num_threads",
    }
}
