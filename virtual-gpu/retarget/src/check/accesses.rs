//! Announces a function's accesses, its fences, and the decisions that it takes.

use devicertl_abi::entry_points::{parallel_reduce, teams_reduce};
use devicertl_llvm::Opcode::*;
use devicertl_llvm::Ordering::*;
use devicertl_llvm::{Builder, IntPredicate, Module, Value, release};
use devicertl_virtual_abi::check::{ACQUIRES, Decision, READS, RELEASES, WITHIN_TEAM, WRITES};
use devicertl_virtual_abi::{Model, Op};

use super::pointers::{base, calls, uncast, uses};
use super::requests::ask;
use super::sites::Sites;
use super::stack::{Local, Locals, UNWRITTEN};
use super::taint::Taints;
use crate::accesses::{pointer_operand, written_value};
use crate::host::is_within_team;

/// Instruments a function of the runtime or of a library. Given `sites`, it is checked for races too.
pub fn in_library(module: &Module, model: Model, sites: Option<&mut Sites>, function: Value) {
    let site = sites.map(|it| it.of_function(function));
    for instruction in function.instructions() {
        order_threads(module, model, instruction);
        let announce = |writes: bool, pointer: Value, bytes| {
            let (start, code) = (base(pointer).0, Builder::before(instruction));
            match (site, writes) {
                _ if start.opcode() == Some(LLVMAlloca) || start.is_read_only() => {}
                (Some(site), true) => _ = ask(module, &code, Op::Store, &[site, pointer, bytes]),
                (Some(site), false) => _ = ask(module, &code, Op::Load, &[site, pointer, bytes]),
                (None, true) => _ = ask(module, &code, Op::Overwrite, &[pointer, bytes]),
                (None, false) => {}
            }
        };
        match pointer_operand(instruction) {
            Some(pointer) if is_shared_access(instruction) => {
                let site = site.unwrap_or(module.context().int(64).zero());
                atomic(module, site, instruction, pointer);
            }
            Some(pointer) => {
                let writes = written_value(instruction).is_some();
                announce(writes, pointer, bytes_of(module, instruction))
            }
            None if calls(instruction, "llvm.mem") => {
                let [to, from, bytes] = [0, 1, 2].map(|index| instruction.operand(index));
                if !calls(instruction, "llvm.memset") {
                    announce(false, from, bytes);
                }
                announce(true, to, bytes)
            }
            _ => note_results(module, instruction),
        }
    }
}

/// Instruments one of the program's own functions.
pub fn in_program(module: &Module, model: Model, sites: &mut Sites, locals: &Locals) {
    let mut pass = Pass {
        module,
        sites,
        locals,
        taints: Taints::default(),
    };
    // flang reads variables and drops the values, as at the start of a reduction.
    let mut instructions = locals.instructions.clone();
    instructions.retain(|it| {
        it.opcode() != Some(LLVMLoad) || !it.users().is_empty() || is_shared_access(*it)
    });
    let stores: Vec<_> = instructions
        .iter()
        .filter_map(|&it| pass.access(it))
        .collect();
    for (call, index, value) in stores {
        call.set_operand(index, pass.taints.of(value));
    }
    for &instruction in &instructions {
        order_threads(module, model, instruction);
        note_results(module, instruction);
        pass.decisions(instruction);
    }
}

struct Pass<'a> {
    module: &'a Module,
    sites: &'a mut Sites,
    locals: &'a Locals,
    taints: Taints,
}

impl Pass<'_> {
    /// Announces what `instruction` reads or writes. For a store, gives the instruction and the
    /// operand that are still to get the taint of the stored value, and that value.
    fn access(&mut self, instruction: Value) -> Option<(Value, u32, Value)> {
        let (module, code) = (self.module, Builder::before(instruction));
        let (word, clean) = (code.word(), code.word().zero());
        if calls(instruction, "llvm.mem") {
            let [to, from, bytes] = [0, 1, 2].map(|index| instruction.operand(index));
            let site = self.sites.of(instruction, to);
            match calls(instruction, "llvm.memset") {
                true => ask(module, &code, Op::Store, &[site, to, bytes, clean]),
                false => ask(module, &code, Op::Copy, &[site, to, from, bytes]),
            };
            return None;
        }
        let (pointer, stored) = (pointer_operand(instruction)?, written_value(instruction));
        let taint = match (self.locals.at(pointer), stored) {
            (Some(Local::Internal), _) => return None,
            (Some(Local::Scalar(taint)), Some(value)) => {
                code.store(clean, taint);
                return Some((taint.users()[0], 0, value));
            }
            (Some(Local::Scalar(taint)), None) => {
                let taint = code.load(word, taint);
                let is_unwritten =
                    code.compare(taint, IntPredicate::LLVMIntEQ, word.constant(UNWRITTEN));
                code.select(is_unwritten, self.sites.of(instruction, pointer), taint)
            }
            _ => {
                let (site, bytes) = (
                    self.sites.of(instruction, pointer),
                    bytes_of(module, instruction),
                );
                self.check_index(&code, site, pointer, bytes);
                match stored {
                    _ if is_shared_access(instruction) => {
                        atomic(module, site, instruction, pointer)
                    }
                    Some(value) => {
                        return Some((
                            ask(module, &code, Op::Store, &[site, pointer, bytes]),
                            3,
                            value,
                        ));
                    }
                    None if base(pointer).0.is_read_only() => clean,
                    None => ask(module, &code, Op::Load, &[site, pointer, bytes]),
                }
            }
        };
        if instruction.type_of().fits_a_word() {
            self.taints.set(instruction, taint);
        }
        None
    }

    /// Checks an access against the variable that it names, however far outside it lands.
    fn check_index(&self, code: &Builder, site: Value, pointer: Value, bytes: Value) -> Option<()> {
        let (start, _) = base(pointer);
        let size = match start.opcode() {
            _ if start == uncast(pointer) => return None,
            Some(LLVMAlloca) => {
                self.module.size_of(start.allocated_type()) * start.operand(0).as_int()? as u64
            }
            None if start.is_global_variable() && !start.is_declaration() => {
                self.module.size_of(start.value_type())
            }
            _ => return None,
        };
        let last = code
            .word()
            .constant(size.checked_sub(bytes.as_int()? as u64)?);
        let offset = code.binary(LLVMSub, code.as_word(pointer), code.as_word(start));
        let is_past = code.compare(offset, IntPredicate::LLVMIntUGT, last);
        ask(
            self.module,
            code,
            Op::PastTheEnd,
            &[is_past, site, offset, code.word().constant(size)],
        );
        Some(())
    }

    /// Reports a tainted value that decides what `instruction` does.
    fn decisions(&mut self, instruction: Value) {
        let (decision, value) = match (instruction.opcode(), pointer_operand(instruction)) {
            (Some(LLVMBr), _) if instruction.operands().len() > 1 => {
                (Decision::Branch, instruction.operand(0))
            }
            (Some(LLVMSwitch), _) => (Decision::Branch, instruction.operand(0)),
            (_, Some(pointer)) => (Decision::Address, pointer),
            _ => return self.reductions(instruction),
        };
        // The check of an address comes before the announcement of its access.
        let place = match (decision, value.opcode()) {
            (Decision::Address, Some(LLVMGetElementPtr | LLVMLoad))
                if value.block() == instruction.block()
                    && !value.is_atomic()
                    && !(value.opcode() == Some(LLVMLoad) && value.is_volatile()) =>
            {
                value.next()
            }
            _ => instruction,
        };
        let taint = self.taints.of(value);
        self.decide(place, instruction, taint, decision);
    }

    /// The runtime would lose the taints of the variables in a reduction's list.
    fn reductions(&mut self, call: Value) {
        let lists = [
            (parallel_reduce::NAME, parallel_reduce::LIST),
            (teams_reduce::name(release()), teams_reduce::list(release())),
        ];
        let Some((_, list)) = lists.into_iter().find(|(name, _)| calls(call, name)) else {
            return;
        };
        let elements = uses(uncast(call.operand(list)))
            .into_iter()
            .map(|(user, _)| user);
        for element in elements.filter(|it| it.opcode() == Some(LLVMGetElementPtr)) {
            let is_set = |it: &Value| {
                it.opcode() == Some(LLVMStore)
                    && self.locals.at(it.operand(0)) == Some(Local::Watched)
            };
            for store in element.users().into_iter().filter(is_set) {
                let (code, variable) = (Builder::before(store), store.operand(0));
                // A read of no bytes gives only a taint that was stored there.
                let taint = ask(
                    self.module,
                    &code,
                    Op::Load,
                    &[code.word().zero(), variable],
                );
                self.decide(store, call, taint, Decision::Reduction);
            }
        }
    }

    fn decide(&mut self, place: Value, instruction: Value, taint: Value, decision: Decision) {
        if taint.as_int() != Some(0) {
            let code = Builder::before(place);
            code.locate_at(instruction);
            let (site, decision) = (
                self.sites.of(instruction, taint),
                code.word().constant(decision as u64),
            );
            ask(self.module, &code, Op::Decide, &[taint, site, decision]);
        }
    }
}

/// As in CUDA, a volatile access counts as a relaxed atomic one.
fn is_shared_access(access: Value) -> bool {
    access.is_atomic() || access.is_volatile()
}

fn bytes_of(module: &Module, access: Value) -> Value {
    let of = written_value(access).unwrap_or(access).type_of();
    module.context().int(64).constant(module.size_of(of))
}

fn order_flags(instruction: Value) -> u64 {
    let order = match instruction.ordering() {
        LLVMAtomicOrderingAcquire => ACQUIRES,
        LLVMAtomicOrderingRelease => RELEASES,
        LLVMAtomicOrderingAcquireRelease | LLVMAtomicOrderingSequentiallyConsistent => {
            ACQUIRES | RELEASES
        }
        _ => 0,
    };
    let is_narrow = instruction.is_atomic() && is_within_team(instruction);
    order | if is_narrow { WITHIN_TEAM } else { 0 }
}

/// Announces an atomic access after it is made, since other lanes take turns just before it.
fn atomic(module: &Module, site: Value, access: Value, pointer: Value) -> Value {
    let effects = match access.opcode() {
        Some(LLVMLoad) => READS,
        Some(LLVMStore) => WRITES,
        _ => READS | WRITES,
    };
    let code = Builder::after(access);
    code.locate_at(access);
    let flags = code.word().constant(effects | order_flags(access));
    ask(
        module,
        &code,
        Op::Atomic,
        &[site, pointer, bytes_of(module, access), flags],
    )
}

/// Announces `instruction` if it is a fence.
fn order_threads(module: &Module, model: Model, instruction: Value) {
    let flags = match instruction.opcode() {
        Some(LLVMFence) if !instruction.has_scope("singlethread") => order_flags(instruction),
        _ if calls(instruction, "llvm.nvvm.membar.cta") => ACQUIRES | RELEASES | WITHIN_TEAM,
        _ if calls(instruction, "llvm.nvvm.membar.") => ACQUIRES | RELEASES,
        _ => return,
    };
    let code = Builder::before(instruction);
    // On AMD a fence is the whole wavefront's, so one lane can release or acquire for the others.
    let join_lanes = |order| {
        if model.is_lockstep() && flags & order != 0 {
            ask(module, &code, Op::SyncWarp, &[]);
        }
    };
    join_lanes(RELEASES);
    ask(module, &code, Op::Fence, &[code.word().constant(flags)]);
    join_lanes(ACQUIRES);
}

/// The host's maths functions, such as `frexp`, give results through pointers.
fn note_results(module: &Module, call: Value) {
    let is_maths = |callee: Value| {
        callee.is_function() && callee.is_declaration() && !callee.name().starts_with("llvm.")
    };
    let takes_real = || {
        call.arguments().first().is_some_and(|it| {
            it.type_of().int_bits().is_none() && it.type_of().address_space().is_none()
        })
    };
    if call.callee().is_some_and(is_maths) && takes_real() {
        let code = Builder::before(call);
        for pointer in call
            .arguments()
            .into_iter()
            .filter(|it| it.type_of().address_space().is_some())
        {
            ask(
                module,
                &code,
                Op::Overwrite,
                &[pointer, code.word().constant(8)],
            );
        }
    }
}
