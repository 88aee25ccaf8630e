//! Memory for globalized variables: locals that other threads use, so that the stack cannot hold them.

use devicertl_abi::entry_points::{
    ALIGNED_ALLOC, ALLOC_SHARED, DEFAULT_ALLOCATOR, FREE, FREE_SHARED,
};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMMul, LLVMStore};
use devicertl_llvm::{Attribute, Builder, Module, Opcode, Place, Type, Value};

use super::address::{can_move, origin, redirect};
use super::roots::position;
use super::serial_code::{ends, start};

/// The alignment of a block from [`allocate`].
pub const ALIGNMENT: u32 = 16;
pub const TEAM_SHARED: u32 = 3;
/// A larger variable is best kept on the heap: a stack would have it once for every thread that the
/// device can hold, and openmp-opt would put a globalized one in team-shared memory.
pub const LARGE_BYTES: u64 = 16 << 10;

/// The size of an `alloca`, or of a block from [`allocate`].
pub fn bytes_of(module: &Module, code: &Builder, variable: Value) -> Value {
    let wide = module.context().int(64);
    let count = code.resize(variable.operand(0), wide);
    code.binary(LLVMMul, count, wide.constant(unit(module, variable)))
}

/// That size, if it is a constant.
pub fn constant_bytes(module: &Module, variable: Value) -> Option<u64> {
    Some(variable.operand(0).as_int()? as u64 * unit(module, variable))
}

/// The alignment of an `alloca`, or that which such a block is meant to have.
pub fn alignment_of(variable: Value) -> u32 {
    match variable.opcode() {
        Some(LLVMAlloca) => variable.alignment(),
        _ => (variable.number_attribute(Place::Result, "align")).map_or(ALIGNMENT, |it| it as u32),
    }
}

fn unit(module: &Module, variable: Value) -> u64 {
    match variable.opcode() {
        Some(LLVMAlloca) => module.size_of(variable.allocated_type()),
        _ => 1,
    }
}

/// A block of the runtime's stack for such variables.
pub fn allocate(module: &Module, code: &Builder, bytes: Value) -> Value {
    let block = code.call_named(module, ALLOC_SHARED, module.context().pointer(0), &[bytes]);
    block.add_attribute(Place::Result, Attribute::Number("align", ALIGNMENT.into()));
    block
}

pub fn free(module: &Module, code: &Builder, block: Value, bytes: Value) -> Value {
    code.call_named(
        module,
        FREE_SHARED,
        module.context().void(),
        &[block, bytes],
    )
}

/// A block of the device heap. The kernel stops with a message if there is no room.
pub fn allocate_on_heap(module: &Module, code: &Builder, bytes: Value, alignment: u32) -> Value {
    let context = module.context();
    let alignment = bytes.type_of().constant(alignment.into());
    let arguments = [
        context.int(32).zero(),
        alignment,
        bytes,
        default_allocator(module, code),
    ];
    code.call_named(module, ALIGNED_ALLOC, context.pointer(0), &arguments)
}

pub fn free_on_heap(module: &Module, code: &Builder, block: Value) {
    let context = module.context();
    let arguments = [
        context.int(32).zero(),
        block,
        default_allocator(module, code),
    ];
    code.call_named(module, FREE, context.void(), &arguments);
}

fn default_allocator(module: &Module, code: &Builder) -> Value {
    let (context, cast) = (module.context(), Opcode::LLVMIntToPtr);
    code.convert(
        cast,
        context.int(64).constant(DEFAULT_ALLOCATOR),
        context.pointer(0),
    )
}

/// Moves an `alloca` or a `byval` parameter off the stack, for as long as `function` runs.
pub fn globalize(module: &Module, function: Value, variable: Value) -> Option<()> {
    let (start, entry) = (start(function), function.blocks()[0]);
    let copied = position(function, variable)
        .and_then(|it| function.type_attribute(Place::Parameter(it), "byval"));
    let has_fixed_size = copied.is_some() || variable.operand(0).as_int().is_some();
    // A block of variable size is allocated in place, which must lie on the way to every end.
    (can_move(variable) && (has_fixed_size || variable.block() == start.block())).then_some(())?;
    let code = Builder::before(if has_fixed_size { start } else { variable });
    let (bytes, alignment) = match copied {
        Some(of) => (
            module.context().int(64).constant(module.size_of(of)),
            ALIGNMENT,
        ),
        None => (bytes_of(module, &code, variable), variable.alignment()),
    };
    let is_small =
        alignment <= ALIGNMENT && bytes.as_int().is_some_and(|it| it as u64 <= LARGE_BYTES);
    let block = match is_small {
        true => allocate(module, &code, bytes),
        false => allocate_on_heap(module, &code, bytes, alignment),
    };
    // A kernel stores its parameters before it may call the runtime.
    for early in entry
        .instructions()
        .into_iter()
        .filter(|_| start.block() != entry)
    {
        if early.opcode() == Some(LLVMStore) && origin(early.operand(1)) == variable {
            code.take(early);
        }
    }
    drop(code);
    redirect(variable, block);
    if copied.is_some() {
        Builder::after(block).copy(block, variable, bytes);
    }
    for end in ends(function) {
        match is_small {
            true => _ = free(module, &Builder::before(end), block, bytes),
            false => free_on_heap(module, &Builder::before(end), block),
        }
    }
    Some(())
}

/// The generic address of a new variable that each team has once.
pub fn team_variable(module: &Module, name: &str, of: Type, alignment: u32) -> Value {
    let variable = module.add_global(name, of, TEAM_SHARED);
    variable.set_initializer(of.undef());
    variable.make_private();
    // openmp-opt would take what one thread stores in it for each thread's own value.
    module.keep(variable);
    variable.set_alignment(alignment);
    variable.cast_to(module.context().pointer(0))
}
