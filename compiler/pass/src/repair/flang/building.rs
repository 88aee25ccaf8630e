//! Pieces of IR that several of these repairs write.

use devicertl_llvm::{Attribute, Builder, Linkage, Module, Place, Type, Value, Visibility};

/// The team's number and the number of teams, in 64 bits.
pub fn place_in_grid(module: &Module, code: &Builder) -> [Value; 2] {
    let [int, wide] = [32, 64].map(|bits| module.context().int(bits));
    ["omp_get_team_num", "omp_get_num_teams"]
        .map(|name| code.resize(code.call_named(module, name, int, &[]), wide))
}

/// A new, empty, internal function that returns nothing, for the same processor as `model`.
pub fn add_function(module: &Module, name: &str, parameters: &[Type], model: Value) -> Value {
    let function = module.declare(name, module.context().void().function(parameters));
    function.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    for key in ["target-cpu", "target-features"] {
        if let Some(value) = model.text_attribute(key) {
            function.add_attribute(Place::Function, Attribute::Text(key, &value));
        }
    }
    function.add_attribute(Place::Function, Attribute::Flag("convergent"));
    function
}
