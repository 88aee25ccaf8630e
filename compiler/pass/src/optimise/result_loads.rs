//! Loads all of a kernel's reduction variables at once.
//!
//! They may lie in the host's memory, where a load takes over a microsecond. The compiler has each
//! load wait for the store before it, in case two of them are one variable.

use devicertl_llvm::IntPredicate::LLVMIntULT;
use devicertl_llvm::Opcode::{
    LLVMAdd, LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMFence, LLVMLoad, LLVMOr, LLVMPtrToInt,
    LLVMStore, LLVMSub,
};
use devicertl_llvm::{Block, Builder, Module, Place, Value};

use crate::ir::branches::only_if;

/// Each load is compared with every store before it.
const MOST_STORES: usize = 16;

/// `accesses` are the loads and stores, at fixed offsets, of several of a kernel's parameters.
pub fn start_together(module: &Module, accesses: &[Value]) {
    let mut blocks: Vec<Block> = Vec::new();
    for block in accesses.iter().map(|it| it.block()) {
        if !blocks.contains(&block) {
            blocks.push(block);
        }
    }
    for block in blocks {
        let mut run = block.instructions();
        run.drain(..run.iter().take_while(|it| !accesses.contains(it)).count());
        run.truncate(
            run.iter()
                .take_while(|it| accesses.contains(it) || is_pure(**it))
                .count(),
        );
        let (mut stores, first) = (Vec::new(), run[0]);
        for next in run {
            match next.opcode() {
                Some(LLVMStore) => stores.push(next),
                Some(LLVMLoad) if (1..=MOST_STORES).contains(&stores.len()) => {
                    hoist(module, next, first, &stores);
                }
                _ => {}
            }
        }
    }
}

fn is_pure(instruction: Value) -> bool {
    let touches_memory = [
        LLVMLoad,
        LLVMStore,
        LLVMFence,
        LLVMAtomicRMW,
        LLVMAtomicCmpXchg,
    ];
    match instruction.callee() {
        Some(callee) => {
            callee.is_function() && callee.number_attribute(Place::Function, "memory") == Some(0)
        }
        None => !touches_memory.map(Some).contains(&instruction.opcode()),
    }
}

/// Loads before `first`, and again at the old place only if one of `stores` has changed those bytes.
fn hoist(module: &Module, load: Value, first: Value, stores: &[Value]) {
    let early = Builder::before(first);
    let early_load = repeat(&early, load);

    let (code, word) = (Builder::before(load), module.context().int(64));
    let number = |address| code.convert(LLVMPtrToInt, address, word);
    let (start, bytes) = (number(load.operand(0)), module.size_of(load.type_of()));
    let overlaps = stores.iter().map(|store| {
        let stored_bytes = module.size_of(store.operand(0).type_of());
        let last = code.binary(LLVMAdd, start, word.constant(bytes - 1));
        let distance = code.binary(LLVMSub, last, number(store.operand(1)));
        code.compare(
            distance,
            LLVMIntULT,
            word.constant(bytes + stored_bytes - 1),
        )
    });
    let is_changed = overlaps.reduce(|a, b| code.binary(LLVMOr, a, b));
    let head = load.block();
    let reload = load.duplicate();
    only_if(is_changed.expect("there is a store"), load).insert(reload);

    let value = Builder::at_start(load.block()).phi(load.type_of());
    value.add_incoming(early_load, head);
    value.add_incoming(reload, reload.block());
    load.replace_uses_with(value);
    load.erase();
}

/// Writes a copy of `value`, and of the casts and offsets that lead to it from a parameter.
fn repeat(code: &Builder, value: Value) -> Value {
    if value.opcode().is_none() {
        return value;
    }
    let copy = value.duplicate();
    copy.set_operand(0, repeat(code, value.operand(0)));
    code.insert(copy);
    copy
}
