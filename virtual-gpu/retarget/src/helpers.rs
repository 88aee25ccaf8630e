//! The few functions through which an image's code reaches the simulator.

use std::mem::offset_of;

use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntUGE, LLVMIntULT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMOr, LLVMSub, LLVMUDiv};
use devicertl_llvm::{Attribute, Builder, Module, Place, Type, Value};
use devicertl_virtual_abi::{GRANULE_BYTES, HELPER_PREFIX, Op, REGISTERS, Registers, Span};

use crate::check::settled;
use crate::symbols;

/// The caller keeps nothing in registers, so a waiting lane's whole state is in its own frames.
const PRESERVE_NONE: u32 = 21;

/// A place in a function. Each helper takes these as its first arguments.
#[derive(Clone, Copy)]
pub struct Site {
    /// The address of the [`Registers`].
    pub registers: Value,
    /// The address of this call's entry in the lane's path.
    pub entry: Value,
    /// The place's number, an `i32`.
    pub number: Value,
}

impl Site {
    /// Ends the lane's path with this place.
    pub fn record(self, code: &Builder) {
        code.store_at(self.number, self.entry, 0);
        let end = code.offset(self.entry, size_of::<u32>());
        code.store_at(end, self.registers, offset_of!(Registers, path_end));
    }

    fn call(self, code: &Builder, helper: Value, more: &[Value]) -> Value {
        code.call(
            helper,
            &[&[self.registers, self.entry, self.number], more].concat(),
        )
    }
}

/// The helpers of one module.
pub struct Helpers {
    /// The thread-local [`Registers`].
    pub registers: Value,
    simulate: Value,
    spend_fuel: Value,
    check_stack: Value,
    check_read: Value,
    check_write: Value,
    check_alignment: Value,
    /// The operations that are asked for only if their first word is not 0.
    conditional: [(Op, Value); 2],
    /// Those that are not asked for on settled words of the stack.
    unless_settled: [(Op, Value); 3],
}

impl Helpers {
    pub fn define(module: &Module) -> Self {
        let (void, word) = (module.context().void(), module.context().int(64));
        let bytes = size_of::<Registers>() as u64;
        let helpers = Self {
            registers: symbols::export_thread_local(module, REGISTERS, bytes, 64),
            simulate: declare(module, "simulate", word, 5, "noinline"),
            spend_fuel: declare(module, "spend_fuel", void, 0, "alwaysinline"),
            check_stack: declare(module, "check_stack", void, 1, "alwaysinline"),
            check_read: declare(module, "check_read", void, 3, "noinline"),
            check_write: declare(module, "check_write", void, 3, "noinline"),
            conditional: [Op::Decide, Op::PastTheEnd].map(|op| {
                (
                    op,
                    declare(module, &format!("{op:?}"), void, 4, "alwaysinline"),
                )
            }),
            unless_settled: settled::OPS
                .map(|op| (op, declare(module, &format!("{op:?}"), word, 4, "noinline"))),
            check_alignment: declare(module, "check_alignment", void, 3, "alwaysinline"),
        };
        helpers.simulate.set_convention(PRESERVE_NONE);
        helpers.define_simulate();
        for (op, helper) in helpers.conditional {
            helpers.define_guard(helper, op, |code, _, words| {
                code.compare(words[0], LLVMIntNE, word.zero())
            });
        }
        for (op, helper) in helpers.unless_settled {
            let (site, words) = parameters(helper);
            let code = Builder::at_end(settled::skip(helper, site.registers, op, &words));
            let words = [&[word.constant(op as u64)], &words[..]].concat();
            code.finish_with(site.call(&code, helpers.simulate, &words));
        }
        helpers.define_guard(helpers.spend_fuel, Op::Preempt, |code, registers, _| {
            let at = offset_of!(Registers, fuel);
            let fuel = code.load_at(word, registers, at);
            code.store_at(code.binary(LLVMSub, fuel, word.constant(1)), registers, at);
            code.compare(fuel, LLVMIntEQ, word.zero())
        });
        helpers.define_guard(
            helpers.check_stack,
            Op::StackOverflow,
            |code, registers, bytes| {
                let top = code.call_named(module, "llvm.stacksave.p0", code.pointer(), &[]);
                let limit = code.load_at(word, registers, offset_of!(Registers, stack.start));
                code.compare(
                    code.as_word(top),
                    LLVMIntULT,
                    code.binary(LLVMAdd, limit, bytes[0]),
                )
            },
        );
        helpers.define_guard(helpers.check_alignment, Op::Read, |code, _, access| {
            is_misaligned(code, access)
        });
        for (helper, op) in [
            (helpers.check_read, Op::Read),
            (helpers.check_write, Op::Write),
        ] {
            define_shortcut(helper, op == Op::Write);
            helpers.define_guard(helper, op, |code, registers, access| {
                must_ask(code, registers, access, op == Op::Write)
            });
        }
        helpers
    }

    /// Asks the simulator for `op`, on words.
    pub fn simulate(&self, code: &Builder, site: Site, op: Op, arguments: &[Value]) -> Value {
        let mut words = [code.word().zero(); 5];
        words[0] = code.word().constant(op as u64);
        words[1..]
            .iter_mut()
            .zip(arguments)
            .for_each(|(word, &argument)| *word = argument);
        match self.unless_settled.iter().find(|(known, _)| *known == op) {
            Some(&(_, helper)) => site.call(code, helper, &words[1..]),
            None => site.call(code, self.simulate, &words),
        }
    }

    /// Asks for `op` if it is one that has a condition, which holds. Tells whether it is such a one.
    pub fn simulate_if(&self, code: &Builder, site: Site, op: Op, words: &[Value]) -> bool {
        let helper = self.conditional.iter().find(|(known, _)| *known == op);
        if let Some(&(_, helper)) = helper.filter(|_| words[0].as_int() != Some(0)) {
            site.call(code, helper, words);
        }
        helper.is_some()
    }

    /// Counts an iteration of a loop, so that no lane can keep the others from running.
    pub fn spend_fuel(&self, code: &Builder, site: Site) {
        site.call(code, self.spend_fuel, &[]);
    }

    /// Stops the lane unless its stack has room for `bytes` more.
    pub fn check_stack(&self, code: &Builder, site: Site, bytes: Value) {
        site.call(code, self.check_stack, &[bytes]);
    }

    /// Stops the lane unless it may make a read: of an address, a number of bytes, and the bits of
    /// the address that must be 0.
    pub fn check_read(&self, code: &Builder, site: Site, access: [Value; 3]) {
        site.call(code, self.check_read, &access);
    }

    /// The same for a write, which the simulator may also be watching for.
    pub fn check_write(&self, code: &Builder, site: Site, access: [Value; 3]) {
        site.call(code, self.check_write, &access);
    }

    /// The same for memory that is known to be the lane's to use.
    pub fn check_alignment(&self, code: &Builder, site: Site, access: [Value; 3]) {
        site.call(code, self.check_alignment, &access);
    }

    fn define_simulate(&self) {
        let code = Builder::at_end(self.simulate.append_block(""));
        let (site, words) = parameters(self.simulate);
        site.record(&code);
        let simulator = code.load_at(
            code.pointer(),
            site.registers,
            offset_of!(Registers, simulator),
        );
        let arguments = [&[site.registers], &words[..]].concat();
        let types: Vec<_> = arguments
            .iter()
            .map(|argument| argument.type_of())
            .collect();
        code.finish_with(code.call_pointer(code.word().function(&types), simulator, &arguments));
    }

    /// Defines a helper that asks for `op`, with its own words, when `condition` holds.
    fn define_guard(
        &self,
        helper: Value,
        op: Op,
        condition: impl FnOnce(&Builder, Value, &[Value]) -> Value,
    ) {
        let (site, words) = parameters(helper);
        // A shortcut has left an empty block for the test.
        let test = helper
            .blocks()
            .pop()
            .unwrap_or_else(|| helper.append_block(""));
        let [ask, done] = [(); 2].map(|()| helper.append_block(""));
        let code = Builder::at_end(test);
        code.branch(condition(&code, site.registers, &words), ask, done);
        let code = Builder::at_end(ask);
        let call = self.simulate(&code, site, op, &words);
        call.add_attribute(Place::Function, Attribute::Flag("cold"));
        code.finish();
        Builder::at_end(done).finish();
    }
}

fn is_misaligned(code: &Builder, access: &[Value]) -> Value {
    code.compare(
        code.binary(LLVMAnd, access[0], access[2]),
        LLVMIntNE,
        code.word().zero(),
    )
}

/// The offset of `address` in the [`Span`] at `span` in the registers, and whether it lies outside.
fn locate(code: &Builder, registers: Value, span: usize, address: Value) -> (Value, Value) {
    let field = |offset| code.load_at(code.word(), registers, span + offset);
    let offset = code.binary(LLVMSub, address, field(offset_of!(Span, start)));
    (
        offset,
        code.compare(offset, LLVMIntUGE, field(offset_of!(Span, length))),
    )
}

fn is_watched(code: &Builder, registers: Value) -> Value {
    let word = code.load_at(code.word(), registers, offset_of!(Registers, is_watched));
    code.compare(word, LLVMIntNE, code.word().zero())
}

/// Begins the check of an access with the usual case, which is allocated device memory.
fn define_shortcut(helper: Value, writes: bool) {
    let (Site { registers, .. }, access) = parameters(helper);
    let [entry, inside, done, rest] = [(); 4].map(|()| helper.append_block(""));
    let code = Builder::at_end(entry);
    let (offset, is_outside) = locate(&code, registers, offset_of!(Registers, device), access[0]);
    code.branch(is_outside, rest, inside);

    let (code, byte) = (Builder::at_end(inside), helper.context().int(8));
    let granule = code.binary(LLVMUDiv, offset, code.word().constant(GRANULE_BYTES as u64));
    let granules = code.load_at(code.pointer(), registers, offset_of!(Registers, granules));
    let state = code.load(byte, code.element(byte, granules, granule));
    let is_unallocated = code.compare(state, LLVMIntEQ, byte.zero());
    let mut is_unusual = code.binary(LLVMOr, is_unallocated, is_misaligned(&code, &access));
    if writes {
        is_unusual = code.binary(LLVMOr, is_unusual, is_watched(&code, registers));
    }
    code.branch(is_unusual, rest, done);
    Builder::at_end(done).finish();
}

/// Whether the simulator must look at an access that the shortcut has not let through.
fn must_ask(code: &Builder, registers: Value, access: &[Value], writes: bool) -> Value {
    let is_outside = |span| locate(code, registers, span, access[0]).1;
    let spans = offset_of!(Registers, memory)..offset_of!(Registers, reserved);
    let spans = spans.step_by(size_of::<Span>()).map(is_outside);
    let yes = code.word().context().int(1).constant(1);
    let is_foreign = spans.fold(yes, |all, one| code.binary(LLVMAnd, all, one));
    let mut asks = code.select(is_outside(offset_of!(Registers, device)), is_foreign, yes);
    if writes {
        asks = code.binary(LLVMOr, asks, is_watched(code, registers));
    }
    let asks = code.binary(LLVMAnd, asks, is_outside(offset_of!(Registers, stack)));
    code.binary(LLVMOr, asks, is_misaligned(code, access))
}

fn declare(module: &Module, name: &str, result: Type, words: usize, inlining: &str) -> Value {
    let context = module.context();
    let mut parameters = vec![context.pointer(0), context.pointer(0), context.int(32)];
    parameters.extend(std::iter::repeat_n(context.int(64), words));
    let helper = module.declare(
        &format!("{HELPER_PREFIX}{name}"),
        result.function(&parameters),
    );
    helper.make_private();
    for attribute in [
        Attribute::Flag(inlining),
        Attribute::Text("frame-pointer", "all"),
        Attribute::Text("disable-tail-calls", "true"),
    ] {
        helper.add_attribute(Place::Function, attribute);
    }
    helper
}

fn parameters(helper: Value) -> (Site, Vec<Value>) {
    let all = helper.parameters();
    let site = Site {
        registers: all[0],
        entry: all[1],
        number: all[2],
    };
    (site, all[3..].to_vec())
}
