//! Makes a program that was compiled with `--check` tell the simulator what it does with memory.
//!
//! Such code is not optimised, so each access is one that the source makes. The runtime and the
//! libraries are not checked themselves unless that is asked for, but their atomics and fences order the program's threads,
//! and their writes initialise its memory.

mod accesses;
mod heap;
mod locks;
mod pointers;
mod requests;
pub mod settled;
mod sites;
mod stack;
mod taint;

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use devicertl_abi::entry_points::reduction_callbacks;
use devicertl_abi::symbols::LOCKS_HELD;
use devicertl_llvm::{Attribute, Module, Place, Value};
use devicertl_virtual_abi::Model;
use devicertl_virtual_abi::check::{ATTRIBUTE, SITES, VARIABLES};

use crate::{Error, symbols};
pub use requests::op_named;
use sites::Sites;

/// Whether any of the module's code was compiled with `--check`.
pub fn is_checked(module: &Module) -> bool {
    module.functions().into_iter().any(is_the_programs)
}

/// Marks a module in which the runtime's own accesses are checked for races.
const RUNTIME_MARK: &str = "devicertl.check-runtime";

/// Has a checked module's runtime and libraries checked too, for those who work on them.
pub fn include_runtime(module: &Module) {
    module.mark(RUNTIME_MARK);
}

/// Has all of a module checked, as for Rust, whose libraries are inlined. Reports name the innermost
/// line that is in the `program`'s folder.
pub fn check_all(module: &Module, program: &Path) {
    include_runtime(module);
    for function in symbols::definitions(module) {
        function.add_attribute(Place::Function, Attribute::Text(ATTRIBUTE, ""));
        for instruction in function.instructions() {
            instruction.locate_at_caller(|file| file.starts_with(program));
        }
    }
}

/// The callbacks that the compiler writes for a reduction move whole words, set or not.
fn is_the_programs(function: Value) -> bool {
    function.has_attribute(Place::Function, ATTRIBUTE)
        && !function.name().starts_with(reduction_callbacks::PREFIX)
}

/// Instruments every function. Gives the symbol and the size of each of the program's own variables.
pub fn instrument(module: &Module, model: Model) -> Result<Vec<(String, u64)>, Error> {
    let (checked, others): (Vec<_>, Vec<_>) = symbols::definitions(module)
        .into_iter()
        .partition(|&it| is_the_programs(it));
    let mut sites = Sites::new(&checked);
    let mut variables = module.globals();
    let includes_runtime = !module.mark(RUNTIME_MARK);
    variables.retain(|&it| {
        !it.is_declaration()
            && !it.is_read_only()
            && ((includes_runtime && it.name() != LOCKS_HELD) || sites.is_declared(it))
    });
    let variables = variables
        .iter()
        .map(|it| (it.name(), module.size_of(it.value_type())))
        .collect();

    for &function in &others {
        accesses::in_library(
            module,
            model,
            includes_runtime.then_some(&mut sites),
            function,
        );
    }
    for &function in &checked {
        let locals = stack::Locals::of(module, &sites, function);
        accesses::in_program(module, model, &mut sites, &locals);
        locals.declare(module, &mut sites, function);
    }
    // The runtime's heap and locks must order all that their own code promises.
    if !includes_runtime {
        heap::replace_blocks(module, &mut sites, &checked.iter().copied().collect());
        checked.iter().for_each(|&it| locks::narrow(module, it));
    }
    symbols::export_data(module, SITES, module.context().c_text(sites.table()));
    // Variables and their taints move to registers, and the taints that are always 0 vanish.
    module.run_passes("function(sroa<preserve-cfg>,instsimplify,dce)", None)?;
    Ok(variables)
}

/// Exports the table of `variables`, given the `offsets` of those in team-shared memory.
pub fn export_variables(
    module: &Module,
    variables: &[(String, u64)],
    offsets: &HashMap<String, u64>,
) {
    let mut table = String::new();
    for (symbol, bytes) in variables {
        let offset = offsets.get(symbol).map(u64::to_string).unwrap_or_default();
        _ = writeln!(table, "{symbol}\t{bytes}\t{offset}");
    }
    symbols::export_data(module, VARIABLES, module.context().c_text(&table));
}
