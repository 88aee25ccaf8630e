//! Gathers the team-shared variables into one block.

use std::collections::HashMap;

use devicertl_llvm::{Module, Value};
use devicertl_virtual_abi::{MAX_DYNAMIC_SHARED_BYTES, SHARED, SHARED_BYTES, STATIC_SHARED_BYTES};

use crate::symbols;

/// The same number on both vendors.
pub const ADDRESS_SPACE: u32 = 3;

const BLOCK_ALIGNMENT: u32 = 1024;
const DYNAMIC_ALIGNMENT: u64 = 64;

/// The module's team-shared variables.
pub fn variables(module: &Module) -> Vec<Value> {
    let mut variables = module.globals();
    variables.retain(|global| global.type_of().address_space() == Some(ADDRESS_SPACE));
    variables
}

/// Replaces each team-shared variable by its place in [`SHARED`]. Gives that block, and the
/// variables' offsets in it by their symbols.
pub fn gather(module: &Module) -> (Value, HashMap<String, u64>) {
    // Every array that is only declared names the start of dynamic shared memory.
    let (dynamic, fixed): (Vec<_>, Vec<_>) = variables(module)
        .into_iter()
        .partition(|v| v.is_declaration());

    let mut places = Vec::new();
    let mut end = 0_u64;
    for variable in fixed {
        let of = variable.value_type();
        let alignment = module.alignment_of_global(variable);
        let start = end.next_multiple_of(alignment.into());
        places.push((variable, start));
        end = start + module.size_of(of);
    }
    let static_bytes = end.max(1).next_multiple_of(DYNAMIC_ALIGNMENT);
    let dynamic_bytes = if dynamic.is_empty() {
        0
    } else {
        MAX_DYNAMIC_SHARED_BYTES.into()
    };
    places.extend(dynamic.into_iter().map(|variable| (variable, static_bytes)));

    let context = module.context();
    let block = symbols::export_thread_local(
        module,
        SHARED,
        static_bytes + dynamic_bytes,
        BLOCK_ALIGNMENT,
    );
    symbols::export_data(
        module,
        STATIC_SHARED_BYTES,
        context.int(64).constant(static_bytes),
    );
    symbols::export_data(
        module,
        SHARED_BYTES,
        context.int(64).constant(static_bytes + dynamic_bytes),
    );
    let offsets = places
        .iter()
        .map(|(it, offset)| (it.name(), *offset))
        .collect();
    for (variable, offset) in places {
        variable.replace_uses_with(block.offset(offset).cast_to(variable.type_of()));
        variable.erase();
    }
    (block, offsets)
}
