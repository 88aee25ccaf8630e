//! What a kernel's module copies from the program, and what it shares with it.
//!
//! Functions and team-shared variables are copied. A kernel and its environment move. Every other
//! variable stays in the program, and the module refers to it by name.

use std::collections::HashSet;

use devicertl_abi::entry_points::ADDED_BY_OPENMP_OPT;
use devicertl_abi::environment::KernelEnvironment;
use devicertl_llvm::{Linkage, Module, Value, Visibility};

const TEAM_SHARED: u32 = 3;
const GLOBAL_MEMORY: u32 = 1;
/// Keeps the optimiser from taking the lent variables for unused.
const LENT_LIST: &str = "devicertl.lent";

pub fn is_team_shared(variable: Value) -> bool {
    variable.type_of().address_space() == Some(TEAM_SHARED) && variable.is_private()
}

fn environment_of(kernel: &str) -> String {
    format!("{kernel}{}", KernelEnvironment::SUFFIX)
}

/// A module with `kernels`, and what they use.
pub fn copy(program: &Module, kernels: &[String]) -> Module {
    for unnamed in program.globals().iter().filter(|it| it.name().is_empty()) {
        unnamed.set_name("unnamed");
    }
    let environments = kernels.iter().map(|name| environment_of(name));
    let moved: HashSet<_> = environments.chain(kernels.iter().cloned()).collect();
    let stays = |symbol: &Value| !symbol.is_declaration() && !moved.contains(&symbol.name());
    let copy = program.clone();
    for function in copy.functions().into_iter().filter(stays) {
        function.leave_comdat();
        function.make_private();
    }
    for variable in copy.globals().into_iter().filter(stays) {
        variable.leave_comdat();
        if variable.linkage() == Linkage::LLVMAppendingLinkage {
            variable.erase();
        } else if variable.is_constant() && variable.initializer().is_some_and(names_function) {
            // The program's table would lead to the program's copies of the functions.
            variable.make_private();
        } else if variable.is_constant() {
            // The optimiser may read it, and drops the contents when it is done.
            variable.set_linkage(
                Linkage::LLVMAvailableExternallyLinkage,
                Visibility::LLVMDefaultVisibility,
            );
        } else if !is_team_shared(variable) {
            variable.remove_initializer();
        }
    }
    remove_unused(&copy);
    copy
}

/// The names of the team-shared variables that the optimiser must take to have uses that it cannot
/// see. The repairs hide variables from openmp-opt in that way.
pub fn hidden(program: &Module) -> HashSet<String> {
    let lists = program.globals().into_iter();
    let lists = lists.filter(|it| it.linkage() == Linkage::LLVMAppendingLinkage);
    let entries = lists
        .filter_map(Value::initializer)
        .flat_map(Value::operands);
    let casts = entries.filter(|it| it.is_constant_expression());
    let variables = casts.map(|cast| cast.operand(0));
    let shared = variables.filter(|&it| it.is_global_variable() && is_team_shared(it));
    shared.map(Value::name).collect()
}

/// Hides those of them that `part` uses. Until now the list would have kept the others too.
pub fn hide_again(part: &Module, hidden: &HashSet<String>) {
    let mut variables = part.globals();
    variables.retain(|variable| hidden.contains(&variable.name()));
    for variable in variables {
        part.keep(variable);
    }
}

fn names_function(constant: Value) -> bool {
    constant.is_function()
        || (!constant.is_global_variable() && constant.operands().into_iter().any(names_function))
}

/// Removes `kernels` from `module`, with all that only they use.
pub fn drop_kernels(module: &Module, kernels: &[String]) {
    for name in kernels {
        let symbols = [module.function(name), module.global(&environment_of(name))];
        symbols.into_iter().flatten().for_each(Value::make_private);
    }
    remove_unused(module);
}

fn remove_unused(module: &Module) {
    // Without one of these, openmp-opt would drop a generic kernel's loop for workers and write none.
    let wanted = ADDED_BY_OPENMP_OPT
        .iter()
        .filter_map(|name| module.function(name));
    let wanted: Vec<_> = wanted.filter(|it| it.is_private()).collect();
    wanted.iter().copied().for_each(Value::export);
    let removed = module.run_passes("globaldce", None);
    removed.expect("LLVM has this pass");
    wanted.into_iter().for_each(Value::make_private);
}

/// The names of the program's private variables that the kernels' modules use, which are public meanwhile.
pub struct Lent(Vec<String>);

impl Lent {
    pub fn to(parts: &[Module], program: &Module) -> Self {
        let used = parts.iter().flat_map(Module::globals);
        let used = used.filter(|it| it.is_declaration() || is_available_externally(*it));
        let used: HashSet<_> = used.map(Value::name).collect();
        let mut variables = program.globals();
        variables.retain(|it| used.contains(&it.name()));

        let pointer = program.context().pointer(0);
        let addresses: Vec<_> = variables.iter().map(|it| it.cast_to(pointer)).collect();
        let addresses = pointer.constant_array(&addresses);
        let list = program.add_global(LENT_LIST, addresses.type_of(), GLOBAL_MEMORY);
        list.set_initializer(addresses);

        variables.retain(|it| it.is_private());
        variables.iter().copied().for_each(Value::export);
        Self(variables.into_iter().map(Value::name).collect())
    }

    pub fn take_back(self, program: &Module) {
        for name in self.0.iter().map(String::as_str).chain([LENT_LIST]) {
            program.global(name).inspect(|it| it.make_private());
        }
        remove_unused(program);
    }
}

fn is_available_externally(variable: Value) -> bool {
    variable.linkage() == Linkage::LLVMAvailableExternallyLinkage
}

/// Links `part` into the program. Its team-shared variables become the program's again, where the
/// optimiser has left the two alike.
pub fn link_part(program: &Module, part: Module) {
    let mut merged = Vec::new();
    for copy in part.globals().into_iter().filter(|&it| is_team_shared(it)) {
        let original = program.global(&copy.name()).filter(|&original| {
            is_team_shared(original) && original.value_type() == copy.value_type()
        });
        if let Some(original) = original {
            original.set_alignment(original.alignment().max(copy.alignment()));
            original.export();
            copy.remove_initializer();
            merged.push(original);
        }
    }
    let linked = program.link(part);
    linked.expect("no other module defines the part's kernel");
    merged.into_iter().for_each(Value::make_private);
}
