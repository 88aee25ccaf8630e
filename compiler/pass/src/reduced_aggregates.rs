//! Mends the code that moves a reduction's arrays and structures between threads and teams.

use devicertl_llvm::Opcode::{LLVMAlloca, LLVMGetElementPtr, LLVMSExt, LLVMStore};
use devicertl_llvm::{Attribute, Builder, Module, Place, Type, Value, llvm};

use crate::address::{contents, origin};
use crate::reach::calls_in;
use crate::{count_edits, only};

/// The widest piece that a shuffle loads.
const PIECE_BYTES: u32 = 8;
/// The runtime's reductions, and which argument is the list of variables.
const REDUCTIONS: [(&str, u32); 2] = [
    ("__kmpc_nvptx_parallel_reduce_nowait_v2", 2),
    ("__kmpc_nvptx_teams_reduce_nowait_v2", 4),
];

/// The calls of `callee` in the compiler's callbacks whose names start so.
fn calls_in_callbacks(module: &Module, name: &str, callee: &str) -> Vec<Value> {
    let callbacks = module.functions().into_iter();
    let callbacks = callbacks.filter(|it| it.name().starts_with(name));
    callbacks.flat_map(|it| calls_in(it, callee)).collect()
}

/// The shuffle stores a last one or two bytes as four. That overruns the variable, so the
/// optimiser drops the store.
pub fn narrow_last_pieces(module: &Module) -> bool {
    let narrow = |shuffle: Value| {
        let widened = Some(shuffle.operand(0)).filter(|it| it.opcode() == Some(LLVMSExt))?;
        let store = only(shuffle.users()).filter(|it| it.opcode() == Some(LLVMStore))?;
        let piece = widened.operand(0).type_of();
        store.set_operand(0, Builder::before(store).resize(shuffle, piece));
        store.set_alignment(1);
        Some(())
    };
    let shuffles = calls_in_callbacks(module, "_omp_reduction_shuffle", "__kmpc_shuffle_int32");
    count_edits(shuffles, |shuffle| narrow(shuffle).is_some()) > 0
}

/// The shuffle takes each piece to be aligned to its size, so the variables are made so.
pub fn align_variables(module: &Module) -> bool {
    let lists = REDUCTIONS.into_iter().flat_map(|(name, list)| {
        let calls = module.function(name).map(Value::calls).unwrap_or_default();
        calls
            .into_iter()
            .map(move |call| origin(call.operand(list)))
    });
    let shuffles = (module.functions().into_iter())
        .filter(|it| it.name().starts_with("_omp_reduction_shuffle"))
        .flat_map(Value::instructions);
    let align = |variable: Value| {
        let is_loose = variable.opcode() == Some(LLVMAlloca) && is_loose_aggregate(variable);
        is_loose
            .then(|| variable.set_alignment(PIECE_BYTES))
            .is_some()
    };
    count_edits(lists.flat_map(contents).map(origin).chain(shuffles), align) > 0
}

fn is_loose_aggregate(variable: Value) -> bool {
    use devicertl_llvm::TypeKind::{LLVMArrayTypeKind, LLVMStructTypeKind};
    let of = Type(llvm!(core::LLVMGetAllocatedType(variable.0)));
    [LLVMArrayTypeKind, LLVMStructTypeKind].contains(&of.kind())
        && variable.alignment() < PIECE_BYTES
}

/// A structure is copied to and from a team's record as if it were aligned to 8 bytes there.
pub fn copy_records_as_aligned(module: &Module) -> bool {
    let correct = |copy: Value| {
        let place = (0..2).find(|&it| copy.operand(it).opcode() == Some(LLVMGetElementPtr))?;
        let field = copy.operand(place);
        let record = llvm!(core::LLVMGetGEPSourceElementType(field.0));
        let index = field.operands().get(2)?.as_int()?;
        let of = Type(llvm!(core::LLVMStructGetTypeAtIndex(record, index as u32)));
        let (place, alignment) = (Place::Parameter(place), module.alignment_of(of).into());
        (copy.number_attribute(place, "align")? > alignment)
            .then(|| copy.add_attribute(place, Attribute::Number("align", alignment)))
    };
    let copies = [
        "_omp_reduction_list_to_global_copy",
        "_omp_reduction_global_to_list_copy",
    ]
    .map(|name| calls_in_callbacks(module, name, "llvm.memcpy"));
    count_edits(copies.concat(), |copy| correct(copy).is_some()) > 0
}
