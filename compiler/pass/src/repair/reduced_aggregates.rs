//! Repairs the code that moves a reduction's arrays and structures between threads and teams.

use devicertl_abi::entry_points::reduction_callbacks::{
    COMBINER, FROM_RECORD, SHUFFLE, SHUFFLE_INT32, SHUFFLE_INT64, TO_RECORD,
};
use devicertl_abi::entry_points::{parallel_reduce, teams_reduce};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMGetElementPtr, LLVMLoad, LLVMSExt, LLVMStore};
use devicertl_llvm::{Attribute, Builder, Module, Place, Value, release};

use crate::ir::address::{contents, origin};
use crate::ir::queries::{calls_in, calls_of, is_from_newer_flang, is_gpu, only};
use crate::ir::remark::edit_each;

/// The widest piece that a shuffle loads.
const PIECE_BYTES: u32 = 8;

/// The runtime's reductions, and which argument is the list of variables.
fn reductions() -> [(&'static str, u32); 2] {
    [
        (parallel_reduce::NAME, parallel_reduce::LIST),
        (teams_reduce::name(release()), teams_reduce::list(release())),
    ]
}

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
    let shuffles = calls_in_callbacks(module, SHUFFLE, SHUFFLE_INT32);
    edit_each(
        shuffles,
        "narrowed the last piece of a reduced aggregate",
        narrow,
    )
}

/// The shuffle takes each piece to be aligned to its size, so the variables are made so.
pub fn align_variables(module: &Module) -> bool {
    let lists = reductions().into_iter().flat_map(|(name, list)| {
        calls_of(module, name)
            .into_iter()
            .map(move |call| origin(call.operand(list)))
    });
    let shuffles = (module.functions().into_iter())
        .filter(|it| it.name().starts_with(SHUFFLE))
        .flat_map(Value::instructions);
    let variables = lists.flat_map(contents).map(origin).chain(shuffles);
    let variables = variables.filter(|it| it.opcode() == Some(LLVMAlloca));
    edit_each(variables, "aligned a reduced aggregate", |variable| {
        is_loose_aggregate(variable).then(|| variable.set_alignment(PIECE_BYTES))
    })
}

/// flang 23 reduces over teams in the fields of one record, which cannot be aligned. Each piece
/// that the shuffle loads from such a field is then taken to have no alignment.
pub fn load_pieces_unaligned(module: &Module) -> bool {
    let is_packed = is_from_newer_flang(module);
    let has_aggregate = |it: &Value| {
        let mut variables = it
            .instructions()
            .into_iter()
            .filter(|it| it.opcode() == Some(LLVMAlloca));
        variables
            .any(|it| it.allocated_type().kind() == devicertl_llvm::TypeKind::LLVMStructTypeKind)
    };
    let mut shuffles = module.functions();
    shuffles.retain(|it| is_packed && it.name().starts_with(SHUFFLE) && has_aggregate(it));
    let calls = shuffles
        .into_iter()
        .flat_map(|it| calls_in(it, SHUFFLE_INT64));
    edit_each(
        calls,
        "loaded a piece of a reduced aggregate as unaligned",
        |call| {
            let load = Some(call.operand(0)).filter(|it| it.opcode() == Some(LLVMLoad))?;
            (load.alignment() > 1).then(|| load.set_alignment(1))
        },
    )
}

fn is_loose_aggregate(variable: Value) -> bool {
    use devicertl_llvm::TypeKind::{LLVMArrayTypeKind, LLVMStructTypeKind};
    let of = variable.allocated_type();
    [LLVMArrayTypeKind, LLVMStructTypeKind].contains(&of.kind())
        && variable.alignment() < PIECE_BYTES
}

/// A structure is copied to and from a team's record as if it were aligned to 8 bytes there.
pub fn copy_records_as_aligned(module: &Module) -> bool {
    let correct = |copy: Value| {
        let place = (0..2).find(|&it| copy.operand(it).opcode() == Some(LLVMGetElementPtr))?;
        let field = copy.operand(place);

        let index = field.operands().get(2)?.as_int()?;
        let of = field.indexed_type().field(index as u32)?;
        let (place, alignment) = (Place::Parameter(place), module.alignment_of(of).into());
        (copy.number_attribute(place, "align")? > alignment)
            .then(|| copy.add_attribute(place, Attribute::Number("align", alignment)))
    };
    let copies =
        [TO_RECORD, FROM_RECORD].map(|name| calls_in_callbacks(module, name, "llvm.memcpy"));
    edit_each(
        copies.concat(),
        "corrected the alignment of a reduction's record",
        correct,
    )
}

/// The combiner takes an array to be aligned as its variable is, but may be given a team's record.
pub fn combine_as_aligned(module: &Module) -> bool {
    let mut combiners = module.functions();
    combiners.retain(|it| is_gpu(module) && it.name().contains(COMBINER));
    let instructions = combiners.into_iter().flat_map(Value::instructions);
    edit_each(
        instructions,
        "corrected an alignment in a combiner",
        |access| {
            let value = match access.opcode()? {
                LLVMLoad => access,
                LLVMStore => access.operand(0),
                _ => return None,
            };
            let natural = module.alignment_of(value.type_of());
            (access.alignment() > natural).then(|| access.set_alignment(natural))
        },
    )
}
