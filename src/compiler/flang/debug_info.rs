//! Repairs of the debug information that flang 22 gives device code.

use anyhow::Result;
use devicertl_llvm::Module;

/// flang leaves a kernel's source locations in the reduction helpers that it generates, which have
/// no debug information of their own. Once the runtime is inlined, LLVM's verifier rejects them.
pub fn drop_stray_locations(module: &Module) {
    for function in module.functions() {
        if !function.has_debug_info() {
            for instruction in function.instructions() {
                instruction.clear_location();
            }
        }
    }
}

/// flang describes a kernel's first parameter even when it is asked for line tables alone, and
/// LLVM's DWARF writer crashes on a variable that it has no place for.
pub fn drop_variables(module: &Module) -> Result<()> {
    Ok(module.run_passes("strip-nonlinetable-debuginfo", None)?)
}

/// Turns line tables into bare line directives, because `ptxas` will not optimise code that has
/// debug sections. flang has no flag for that, and LLVM's C API cannot edit a compile unit.
pub fn keep_only_directives(module: &Module) -> Result<Module> {
    let text = module.to_string();
    let edit = |line: &str| match line.starts_with('!') && line.contains("!DICompileUnit(") {
        true => line.replace(
            "emissionKind: LineTablesOnly",
            "emissionKind: DebugDirectivesOnly",
        ),
        false => line.to_owned(),
    };
    let text: String = text.split_inclusive('\n').map(edit).collect();
    Ok(module.context().parse(text.as_bytes())?)
}
