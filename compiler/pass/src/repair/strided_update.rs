//! `target update` of a section that is not contiguous, such as `a[1:3:2]` or `a[1:2][1:3]`. This edits
//! host code. LLVM 22 and 23 need it.
//!
//! libomptarget scales a dimension's lower bound by its stride, and merges dimensions without making the
//! piece that it copies longer. clang passes the number of dimensions only if the last length is constant.
//! So the section is described again, from its first element, and so that nothing merges.

use devicertl_abi::entry_points::target_update::{self, DIMENSION};
use devicertl_llvm::IntPredicate::LLVMIntEQ;
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMAnd, LLVMGetElementPtr, LLVMMul, LLVMStore};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::address::origin;
use crate::ir::queries::{calls, is_gpu, only, stores_to, users_by};
use crate::ir::remark::edit_each;

pub fn describe_plainly(module: &Module) -> bool {
    let updates = |it: &Value| it.name().starts_with(target_update::PREFIX);
    if is_gpu(module) || !module.functions().iter().any(updates) {
        return false;
    }
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let is_description = |it: &Value| {
        it.opcode() == Some(LLVMAlloca) && it.allocated_type().to_string().contains(DIMENSION)
    };
    let stores = instructions
        .filter(is_description)
        .flat_map(|it| users_by(it, LLVMStore));
    edit_each(
        stores,
        "described a strided section so that libomptarget copies it",
        |store| describe(module, store),
    )
}

/// `store` puts the description in the array of the items' addresses, over that of the first element.
fn describe(module: &Module, store: Value) -> Option<()> {
    let (old, addresses) = (store.operand(0), origin(store.operand(1)));
    let item = store.operand(1).operand(2);
    let entries = users_by(addresses, LLVMGetElementPtr)
        .into_iter()
        .filter(|it| it.operand(2) == item);
    let first = only(entries.flat_map(stores_to).filter(|&it| it != store))?;
    // clang stores the item's base just before its address.
    let base = first.previous().previous();
    let sizes = sizes_after(store, addresses)?;
    (base.opcode() == Some(LLVMStore)).then_some(())?;

    let (wide, code) = (module.context().int(64), Builder::before(store));
    let word = |array, index: usize| code.element(wide, array, wide.constant(index as u64));
    let rank = (module.size_of(old.allocated_type()) / 24) as usize;
    let read = |dimension| [1, 2].map(|field| code.load(wide, word(old, 3 * dimension + field)));
    // Each is a count and a stride in bytes. The last is one element, and gives the piece's length.
    let mut dimensions: Vec<_> = (0..rank).map(read).collect();
    let ([_, piece], outer) = dimensions.split_last_mut()?;
    // The inner dimensions that leave no gaps go in one copy.
    let mut has_no_gaps = module.context().int(1).constant(1);
    for [count, stride] in outer.iter_mut().rev() {
        has_no_gaps = code.binary(
            LLVMAnd,
            has_no_gaps,
            code.compare(*stride, LLVMIntEQ, *piece),
        );
        *piece = code.select(has_no_gaps, code.binary(LLVMMul, *piece, *count), *piece);
        *count = code.select(has_no_gaps, wide.constant(1), *count);
    }

    // Neighbours merge if one spans the other's stride, which this dimension of one step never does.
    let apart = [wide.constant(1), wide.constant(u64::MAX)];
    let dimensions = dimensions.chunks(1).collect::<Vec<_>>().join(&apart);
    let new = Builder::variable(
        store,
        wide.array(3 * dimensions.len() as u64),
        c"devicertl.section",
    );
    let words = dimensions
        .iter()
        .flat_map(|&[count, stride]| [wide.zero(), count, stride]);
    for (index, value) in words.enumerate() {
        code.store(value, word(new, index));
    }
    store.set_operand(0, new);
    code.store(first.operand(0), base.operand(1));

    let rank = wide.constant(dimensions.len() as u64);
    match sizes.is_global_variable() {
        true => {
            let mut all: Vec<_> = (0..)
                .map_while(|it| sizes.initializer()?.element(it))
                .collect();
            all[item.as_int()? as usize] = rank;
            sizes.set_initializer(wide.constant_array(&all));
        }
        false => code.store(rank, code.element(wide, sizes, item)),
    }
    Some(())
}

/// The array of sizes that goes with `addresses`: to the runtime, or next into a task.
fn sizes_after(store: Value, addresses: Value) -> Option<Value> {
    let passes = |it: &Value| {
        it.callee().is_some() && it.arguments().into_iter().any(|it| origin(it) == addresses)
    };
    let mut later = store
        .block()
        .instructions()
        .into_iter()
        .skip_while(|&it| it != store)
        .skip_while(|it| !passes(it));
    let call = later.next()?;
    Some(origin(match calls(call, target_update::PREFIX) {
        true => call.operand(target_update::SIZES),
        false => later.find(|&it| calls(it, "llvm.memcpy"))?.operand(1),
    }))
}
