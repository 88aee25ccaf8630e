//! AMD's fixed permutations of lanes, which LLVM 23 makes of a shuffle whose pattern it can see.
//!
//! Each becomes the general shuffle again.

use devicertl_llvm::Opcode::{LLVMBitCast, LLVMMul};
use devicertl_llvm::{Builder, Module, Value};

const MOST_LANES: u64 = 64;

pub fn generalise(module: &Module) {
    for function in module.functions() {
        let name = function.name();
        let Some(name) = name.strip_prefix("llvm.amdgcn.") else {
            continue;
        };
        for call in function.calls() {
            let sources = (0..MOST_LANES).map(|lane| source_of(name, call, lane));
            if let Some(sources) = sources.collect::<Option<Vec<_>>>() {
                replace(module, call, sources[0].0, sources.iter().map(|it| it.1));
            }
        }
    }
}

/// The value that `call` moves, and the lane from which `lane` gets it.
fn source_of(name: &str, call: Value, lane: u64) -> Option<(Value, u64)> {
    let number = |at| Some(u64::from(call.operand(at).as_int()? as u32));
    // Each lane of a group of `lanes` has a field of `selectors` that names a lane in its group.
    let select = |selectors: u64, lanes: u64| {
        let place = lane % lanes;
        lane - place + (selectors >> (place * u64::from(lanes.ilog2()))) % lanes
    };
    let (stem, _) = name.rsplit_once('.')?;
    let (value, source) = match stem {
        "update.dpp" if [number(3)?, number(4)?] == [0xf; 2] => match number(2)? {
            quads @ ..=0xff => (1, select(quads, 4)),
            rotate @ 0x121..=0x12f => (1, lane & !15 | lane.wrapping_sub(rotate) & 15),
            0x140 => (1, lane ^ 15),
            0x141 => (1, lane ^ 7),
            share @ 0x150..=0x15f => (1, lane & !15 | share & 15),
            mask @ 0x160..=0x16f => (1, lane ^ mask & 15),
            _ => return None,
        },
        "mov.dpp8" => (0, select(number(1)?, 8)),
        "permlane16" => (1, select(number(3)? << 32 | number(2)?, 16)),
        "permlanex16" => (1, select(number(3)? << 32 | number(2)?, 16) ^ 16),
        "permlane64" => (0, lane ^ 32),
        _ if name == "ds.swizzle" => {
            let pattern = number(1)?;
            let [low, middle, high] = [0, 5, 10].map(|shift| pattern >> shift & 31);
            let moved = match pattern {
                ..0x8000 => (lane & low | middle) ^ high,
                0x8000..0xc000 => select(pattern, 4),
                0xc000..0xe000 if high & 1 == 0 => lane & low | (lane + middle) & !low,
                0xc000..0xe000 => lane & low | lane.wrapping_sub(middle) & !low,
                _ => return None,
            };
            (0, lane & 32 | moved & 31)
        }
        _ => return None,
    };
    let is_word = name == "ds.swizzle" || name.ends_with(".i32") || name.ends_with(".f32");
    is_word.then(|| (call.operand(value), source))
}

fn replace(module: &Module, call: Value, value: Value, sources: impl Iterator<Item = u64>) {
    let (code, word) = (Builder::before(call), module.context().int(32));
    let ask = |name, arguments: &[Value]| code.call_named(module, name, word, arguments);
    let all = word.constant(u32::MAX.into());
    let below = ask("llvm.amdgcn.mbcnt.lo", &[all, word.zero()]);
    let lane = ask("llvm.amdgcn.mbcnt.hi", &[all, below]);
    let source = (0..)
        .zip(sources)
        .fold(word.zero(), |so_far, (at, source)| {
            let is_here = code.compare(
                lane,
                devicertl_llvm::IntPredicate::LLVMIntEQ,
                word.constant(at),
            );
            code.select(is_here, word.constant(source), so_far)
        });
    let offset = code.binary(LLVMMul, source, word.constant(4));
    let moved = ask(
        "llvm.amdgcn.ds.bpermute",
        &[offset, code.convert(LLVMBitCast, value, word)],
    );
    call.replace_uses_with(code.convert(LLVMBitCast, moved, call.type_of()));
    call.erase();
}
