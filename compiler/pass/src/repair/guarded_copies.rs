//! Lets only thread 0 run a `memcpy` or `memset` of the serial code. LLVM 22 and 23 need it.
//!
//! When openmp-opt makes a generic kernel SPMD it guards the stores, but overlooks these. A slow
//! thread then zeroes an array that thread 0 has since filled. So while openmp-opt runs, a store
//! stands in front of each, and if that gets a guard, the copy takes its place.

use std::collections::HashMap;

use devicertl_llvm::Opcode::{LLVMAlloca, LLVMLoad, LLVMStore};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::environment::generic_kernels;
use crate::ir::queries::calls_in;
use crate::ir::remark::edit_each;
use crate::ir::roots::roots;
use crate::ir::serial_code::called_from;

/// The metadata that gives a copy and its store the same number.
const PAIR: &str = "devicertl.copy";
const COPIES: &str = "llvm.mem";

pub fn add_stand_ins(module: &Module) {
    for function in called_from(generic_kernels(module)) {
        for (number, copy) in (0..).zip(calls_in(function, COPIES)) {
            let is_own = |root: Value| root.opcode() == Some(LLVMAlloca);
            if !roots(copy.operand(0)).into_iter().all(is_own) {
                Builder::before(copy).store(module.context().int(8).zero(), copy.operand(0));
                copy.previous().make_volatile();
                for instruction in [copy.previous(), copy] {
                    instruction.annotate(PAIR, &[module.context().int(32).constant(number)]);
                }
            }
        }
    }
}

pub fn replace_stand_ins(module: &Module) {
    let number = |instruction: Value| instruction.metadata(PAIR)?.operand(0).as_int();
    for function in module.functions() {
        let mut marked = function.instructions();
        marked.retain(|&it| number(it).is_some());
        let (stores, copies): (Vec<_>, Vec<_>) =
            (marked.into_iter()).partition(|it| it.opcode() == Some(LLVMStore));
        let places: HashMap<_, _> = stores.iter().map(|&it| (number(it), it)).collect();
        edit_each(
            copies,
            "left a copy of the serial code to thread 0",
            |copy| {
                let store = places
                    .get(&number(copy))
                    .filter(|it| it.block() != copy.block());
                copy.remove_metadata(PAIR);
                let store = *store?;
                for (index, argument) in (0..).zip(copy.arguments()) {
                    copy.set_operand(index, within_guard(argument, store));
                }
                Builder::before(store).take(copy);
                Some(())
            },
        );
        stores.into_iter().for_each(Value::erase);
    }
}

/// What the guard computes, it hands to the code after it through a variable. If `value` is read from
/// such a variable of the guard around `store`, this gives what was written there.
fn within_guard(value: Value, store: Value) -> Value {
    let end = store.block().successors()[0];
    let is_source = |it: &Value| {
        it.opcode() == Some(LLVMStore)
            && value.opcode() == Some(LLVMLoad)
            && it.operand(1) == value.operand(0)
    };
    let source = end.instructions().into_iter().find(is_source);
    source.map_or(value, |it| it.operand(0))
}
