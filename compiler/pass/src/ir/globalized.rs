//! Memory for globalized variables: locals that other threads use, so that the stack cannot hold them.

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED};
use devicertl_llvm::{Attribute, Builder, Linkage, Module, Opcode, Place, Type, Value, Visibility};

const ALIGNMENT: u32 = 16;
const TEAM_SHARED: u32 = 3;

/// The size of an `alloca`.
pub fn bytes_of(module: &Module, code: &Builder, variable: Value) -> Value {
    let wide = module.context().int(64);
    let each = module.size_of(variable.allocated_type());
    let count = code.resize(variable.operand(0), wide);
    code.binary(Opcode::LLVMMul, count, wide.constant(each))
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

/// The generic address of a new variable that each team has once.
pub fn team_variable(module: &Module, name: &str, of: Type) -> Value {
    let variable = module.add_global(name, of, TEAM_SHARED);
    variable.set_initializer(of.undef());
    variable.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    variable.set_alignment(ALIGNMENT);
    variable.cast_to(module.context().pointer(0))
}
