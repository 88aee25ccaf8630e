//! Keeps the bodies of nested regions out of the runtime's entry point. LLVM 22 needs it.
//!
//! openmp-opt turns the entry point's call of a body into a direct call of each body that it may get.
//! With nested regions that makes a cycle of functions that must all be inlined. The code then
//! multiplies with each level, and at four levels the link takes many minutes.

use devicertl_abi::entry_points::parallel::{BODY, NAME, PARAMETERS};
use devicertl_llvm::{Module, Value};

use crate::ir::region::regions_in;
use crate::ir::serial_code::called_from;
use crate::ir::unknown_offset;

/// With fewer levels, openmp-opt gains more from knowing the bodies than the copies cost.
const HARMFUL_LEVELS: u32 = 3;

/// Runs just before openmp-opt.
pub fn hide_callees(module: &Module) {
    let is_whole = |it: &Value| !it.is_declaration() && it.parameters().len() == PARAMETERS;
    let Some(entry) = module.function(NAME).filter(is_whole) else {
        return;
    };
    if entry
        .calls()
        .into_iter()
        .any(|it| has_levels(it, HARMFUL_LEVELS))
    {
        let body = entry.parameters()[BODY as usize];
        let first = entry.blocks()[0].instructions()[0];
        let hidden = unknown_offset::add(module, body, first);
        body.replace_uses_with(hidden);
        hidden.set_operand(0, body);
    }
}

fn has_levels(region: Value, levels: u32) -> bool {
    let body = region.operand(BODY);
    let inner = || called_from(vec![body]).into_iter().flat_map(regions_in);
    levels == 1 || body.is_function() && inner().any(|it| has_levels(it, levels - 1))
}
