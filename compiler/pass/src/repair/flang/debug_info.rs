//! Repairs of the debug information that flang gives device code.

use devicertl_abi::entry_points::PREFIX;
use devicertl_llvm::{Module, Value};

use super::libraries::vendor_libraries;
use crate::ir::queries::is_nvidia;
use crate::ir::remark::edit_each;
use crate::shim::shim;

/// flang leaves a kernel's source locations in the reduction helpers that it generates, which have
/// no debug information of their own. Once the runtime is inlined, LLVM's verifier rejects them.
pub fn drop_stray_locations(module: &Module) -> bool {
    let mut functions = module.functions();
    let is_described = functions.iter().any(|it| it.has_debug_info());
    functions.retain(|it| is_described && !it.has_debug_info() && !it.is_declaration());
    let remark = "dropped the source locations of a generated function";
    vendor_libraries().is_some()
        && edit_each(functions, remark, |function| {
            function
                .instructions()
                .into_iter()
                .for_each(|it| it.clear_location());
            Some(())
        })
}

/// flang gives a kernel's first call of the runtime no location. A region that is inlined through that
/// call keeps locations of its own function, which LLVM's verifier rejects.
pub fn locate_calls(module: &Module) -> bool {
    let mut functions = module.functions();
    functions.retain(|it| it.has_debug_info());
    let locate = |function: Value| {
        let instructions = function.instructions().into_iter();
        let (located, mut others): (Vec<_>, Vec<_>) =
            instructions.partition(|it| it.has_location());
        others.retain(|it| it.callee().is_some_and(|it| it.name().starts_with(PREFIX)));
        let model = *others.first().and(located.first())?;
        others
            .into_iter()
            .for_each(|call| call.copy_location(model));
        Some(())
    };
    vendor_libraries().is_some()
        && edit_each(functions, "gave a call of the runtime a location", locate)
}

/// flang describes a kernel's first parameter even when it is asked for line tables alone, and
/// LLVM's DWARF writer crashes on a variable that it has no place for. And `ptxas` will not optimise
/// code that has debug sections, so it gets bare line directives, for which flang has no flag.
pub fn keep_only_lines(module: &Module) -> bool {
    // SAFETY: the module is live.
    let has_only_lines = unsafe { (shim().has_only_line_tables)(module.as_raw()) };
    let Some(libraries) = vendor_libraries().filter(|_| has_only_lines) else {
        return false;
    };
    let stripped = module.run_passes("strip-nonlinetable-debuginfo", None);
    stripped.expect("LLVM has this pass");
    if is_nvidia(module) && !libraries.is_empty() {
        // SAFETY: the module is live, and only its functions' descriptions name a compile unit now.
        unsafe { (shim().keep_only_line_directives)(module.as_raw()) };
    }
    true
}
