//! The few functions through which an image's code reaches the simulator.

use std::mem::offset_of;

use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntUGE, LLVMIntULT};
use devicertl_llvm::Opcode::{LLVMAdd, LLVMAnd, LLVMOr, LLVMSub};
use devicertl_llvm::{Attribute, Module, Place, Type, Value};
use devicertl_virtual_abi::{HELPER_PREFIX, Op, REGISTERS, Registers, Span};

use crate::ir::{self, Writer};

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
    pub fn record(self, writer: &Writer) {
        writer.store(self.number, self.entry, 0);
        let end = writer.offset(self.entry, size_of::<u32>());
        writer.store(end, self.registers, offset_of!(Registers, path_end));
    }

    fn call(self, writer: &Writer, helper: Value, more: &[Value]) -> Value {
        writer.call(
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
}

impl Helpers {
    pub fn define(module: &Module) -> Self {
        let (void, word) = (module.context().void(), module.context().int(64));
        let bytes = size_of::<Registers>() as u64;
        let helpers = Self {
            registers: ir::export_thread_local(module, REGISTERS, bytes, 64),
            simulate: declare(module, "simulate", word, 5, "noinline"),
            spend_fuel: declare(module, "spend_fuel", void, 0, "alwaysinline"),
            check_stack: declare(module, "check_stack", void, 1, "alwaysinline"),
            check_read: declare(module, "check_read", void, 2, "noinline"),
            check_write: declare(module, "check_write", void, 2, "noinline"),
        };
        ir::set_convention(helpers.simulate, PRESERVE_NONE);
        helpers.define_simulate();
        helpers.define_guard(helpers.spend_fuel, Op::Preempt, |writer, registers, _| {
            let at = offset_of!(Registers, fuel);
            let fuel = writer.load(word, registers, at);
            writer.store(
                writer.binary(LLVMSub, fuel, word.constant(1)),
                registers,
                at,
            );
            writer.compare(fuel, LLVMIntEQ, word.zero())
        });
        helpers.define_guard(
            helpers.check_stack,
            Op::StackOverflow,
            |writer, registers, bytes| {
                let top = writer.call_named(module, "llvm.stacksave.p0", writer.pointer, &[]);
                let limit = writer.load(word, registers, offset_of!(Registers, stack.start));
                writer.compare(
                    writer.widen(top),
                    LLVMIntULT,
                    writer.binary(LLVMAdd, limit, bytes[0]),
                )
            },
        );
        for (helper, op) in [
            (helpers.check_read, Op::Read),
            (helpers.check_write, Op::Write),
        ] {
            helpers.define_guard(helper, op, |writer, registers, access| {
                let is_outside = |span: usize| {
                    let start = writer.load(word, registers, span + offset_of!(Span, start));
                    let length = writer.load(word, registers, span + offset_of!(Span, length));
                    writer.compare(writer.binary(LLVMSub, access[0], start), LLVMIntUGE, length)
                };
                let spans = offset_of!(Registers, memory)..offset_of!(Registers, reserved);
                let mut asks = module.context().int(1).constant(1);
                for span in spans.step_by(size_of::<Span>()) {
                    asks = writer.binary(LLVMAnd, asks, is_outside(span));
                }
                if op == Op::Write {
                    let is_watched =
                        writer.load(word, registers, offset_of!(Registers, is_watched));
                    asks = writer.binary(LLVMOr, asks, writer.narrow(is_watched, asks.type_of()));
                }
                writer.binary(LLVMAnd, asks, is_outside(offset_of!(Registers, stack)))
            });
        }
        helpers
    }

    /// Asks the simulator for `op`, on words.
    pub fn simulate(&self, writer: &Writer, site: Site, op: Op, arguments: &[Value]) -> Value {
        let mut words = [writer.word.zero(); 5];
        words[0] = writer.word.constant(op as u64);
        words[1..]
            .iter_mut()
            .zip(arguments)
            .for_each(|(word, &argument)| *word = argument);
        site.call(writer, self.simulate, &words)
    }

    /// Counts an iteration of a loop, so that no lane can keep the others from running.
    pub fn spend_fuel(&self, writer: &Writer, site: Site) {
        site.call(writer, self.spend_fuel, &[]);
    }

    /// Stops the lane unless its stack has room for `bytes` more.
    pub fn check_stack(&self, writer: &Writer, site: Site, bytes: Value) {
        site.call(writer, self.check_stack, &[bytes]);
    }

    /// Stops the lane unless `address` is the device's.
    pub fn check_read(&self, writer: &Writer, site: Site, address: Value, bytes: Value) {
        site.call(writer, self.check_read, &[address, bytes]);
    }

    /// The same for a write, which the simulator may also be watching for.
    pub fn check_write(&self, writer: &Writer, site: Site, address: Value, bytes: Value) {
        site.call(writer, self.check_write, &[address, bytes]);
    }

    fn define_simulate(&self) {
        let writer = Writer::at_end(self.simulate.append_block(""));
        let (site, words) = parameters(self.simulate);
        site.record(&writer);
        let simulator = writer.load(
            writer.pointer,
            site.registers,
            offset_of!(Registers, simulator),
        );
        let arguments = [&[site.registers], &words[..]].concat();
        let types: Vec<_> = arguments
            .iter()
            .map(|argument| argument.type_of())
            .collect();
        writer.ret(Some(writer.call_pointer(
            writer.word.function(&types),
            simulator,
            &arguments,
        )));
    }

    /// Defines a helper that asks for `op`, with its own words, when `condition` holds.
    fn define_guard(
        &self,
        helper: Value,
        op: Op,
        condition: impl FnOnce(&Writer, Value, &[Value]) -> Value,
    ) {
        let (site, words) = parameters(helper);
        let [test, ask, done] = [(); 3].map(|()| helper.append_block(""));
        let writer = Writer::at_end(test);
        writer.branch(condition(&writer, site.registers, &words), ask, done);
        let writer = Writer::at_end(ask);
        let call = self.simulate(&writer, site, op, &words);
        call.add_attribute(Place::Function, Attribute::Flag("cold"));
        writer.ret(None);
        Writer::at_end(done).ret(None);
    }
}

fn declare(module: &Module, name: &str, result: Type, words: usize, inlining: &str) -> Value {
    let context = module.context();
    let mut parameters = vec![context.pointer(0), context.pointer(0), context.int(32)];
    parameters.extend(std::iter::repeat_n(context.int(64), words));
    let helper = module.declare(
        &format!("{HELPER_PREFIX}{name}"),
        result.function(&parameters),
    );
    ir::hide(helper);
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
