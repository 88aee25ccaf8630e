//! The finishing rules that only the OpenMP runtime needs: its contract with clang, openmp-opt and
//! the host plugin.

use devicertl_llvm::{Attribute, Builder, Linkage, Module, Opcode, Place, Value, Visibility};

use crate::finish::{annotate, freeze, is_private, make_private, redeclare};
use crate::{Error, Target, finish, heap, optimise, stay_generic};

/// Which runtime to make from the crate's bitcode.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Build {
    /// No checks and no tracing.
    Release,
    /// With assertions and call tracing.
    Debug,
}

/// Constants that clang defines from the user's flags, and one that the pass sets. Ours are the defaults.
const COMPILER_SETTINGS: [&str; 6] = [
    "__devicertl_lanes_take_turns",
    "__omp_rtl_debug_kind",
    "__omp_rtl_assume_no_thread_state",
    "__omp_rtl_assume_no_nested_parallelism",
    "__omp_rtl_assume_threads_oversubscription",
    "__omp_rtl_assume_teams_oversubscription",
];

/// How often a program links the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Copies {
    One,
    /// clang makes a private copy for each source file, and the archive is linked as well.
    PerFile,
}

/// Starts the name of a variable that a program must have once, however many copies it links.
const ONCE: &str = "__devicertl_once_";

/// Makes the runtime library out of what rustc wrote.
pub(crate) fn finish_runtime(
    module: &Module,
    target: &Target,
    build: Build,
    copies: Copies,
) -> Result<(), Error> {
    finish(module, target)?;
    hide_entry_points(module);
    keep_atomics_on_the_device(module);
    define_library_defaults(module, target);
    define_flag(module, "__devicertl_debug_build", build == Build::Debug);
    define_flag(
        module,
        "__devicertl_copied_into_each_file",
        copies == Copies::PerFile,
    );
    place_in_global_memory(module, target);
    place_variables(module, target, copies);
    define_compiler_settings(module, target);
    let environment = define_device_environment(module, target);
    let version = publish(module, "__devicertl_version");
    publish(module, "__llvm_rpc_client");
    keep(module, target, &[Some(environment), version]);
    stay_generic::describe_marker(module);
    optimise(module, target)?;
    drop_null_assumptions(module, target)?;
    inline_callbacks(module);
    conceal_shared_variables(module);
    forget_inferred_facts(module);
    stay_generic::replace_marker(module);
    check_imports(module, target)?;
    Ok(module.verify()?)
}

/// The runtime sets and clears bits only in the device's own memory. Unless it is told so, AMD's
/// back end allows for the host's, with a loop of compare-and-swaps.
fn keep_atomics_on_the_device(module: &Module) {
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if instruction.opcode() == Some(Opcode::LLVMAtomicRMW) {
            annotate(instruction, "amdgpu.no.fine.grained.memory", &[]);
            annotate(instruction, "amdgpu.no.remote.memory", &[]);
        }
    }
}

fn hide(symbol: Value) {
    symbol.set_linkage(
        Linkage::LLVMExternalLinkage,
        Visibility::LLVMHiddenVisibility,
    );
}

fn entry_points(module: &Module) -> impl Iterator<Item = Value> {
    let functions = module.functions().into_iter();
    functions.filter(|&function| !function.is_declaration() && !is_private(function))
}

fn hide_entry_points(module: &Module) {
    for function in entry_points(module) {
        hide(function);
        // Rust promises that arguments are initialised; the compilers that call us do not.
        for index in 0..function.parameters().len() as u32 {
            function.remove_attribute(Place::Parameter(index), "noundef");
        }
    }
}

/// C library functions give way to the driver's, or to a real library's.
fn define_library_defaults(module: &Module, target: &Target) {
    for function in module.functions() {
        match function.name().strip_prefix("__devicertl_default_") {
            Some(name) if target.imports.iter().any(|import| import == name) => {
                make_private(function)
            }
            Some(name) => {
                // `core` may have declared it, and LLVM would then pick another name for ours.
                if let Some(declared) = module.function(name) {
                    declared.replace_uses_with(function);
                    declared.erase();
                }
                function.set_name(name);
                function.set_linkage(
                    Linkage::LLVMWeakAnyLinkage,
                    Visibility::LLVMHiddenVisibility,
                );
            }
            None => {}
        }
    }
}

fn define_flag(module: &Module, name: &str, value: bool) {
    if let Some(flag) = module.global(name) {
        flag.set_initializer(flag.value_type().constant(value.into()));
        flag.set_constant(true);
        make_private(flag);
    }
}

/// LLVM's inference of address spaces breaks the module where a pointer may be either into a
/// variable that has none, or into team-shared memory.
fn place_in_global_memory(module: &Module, target: &Target) {
    for old in module.globals() {
        let name = old.name();
        let is_data = name.starts_with(ONCE) || heap::SYMBOLS.contains(&name.as_str());
        if is_data && old.type_of().address_space() == Some(0) {
            let contents = old.initializer();
            let new = redeclare(module, old, old.value_type(), target.address_spaces.global);
            contents.inspect(|&contents| new.set_initializer(contents));
        }
    }
}

/// The archive defines what a program has once, and the files' copies refer to it.
fn place_variables(module: &Module, target: &Target, copies: Copies) {
    for variable in module.globals() {
        if !variable.name().starts_with(ONCE) {
            continue;
        } else if copies == Copies::PerFile {
            let space = variable.type_of().address_space().unwrap_or_default();
            hide(redeclare(module, variable, variable.value_type(), space));
        } else if target.copied_into_each_file {
            hide(variable);
        } else {
            make_private(variable);
        }
    }
}

fn define_compiler_settings(module: &Module, target: &Target) {
    let int = module.context().int(32);
    for name in COMPILER_SETTINGS {
        let setting = module
            .global(name)
            .unwrap_or_else(|| module.add_global(name, int, target.address_spaces.compiler));
        setting.set_initializer(int.zero());
        setting.set_constant(true);
        setting.set_linkage(
            Linkage::LLVMWeakAnyLinkage,
            Visibility::LLVMHiddenVisibility,
        );
    }
}

/// The host plugin writes it, so it is in constant memory but is no constant.
fn define_device_environment(module: &Module, target: &Target) -> Value {
    const NAME: &str = "__omp_rtl_device_environment";
    let context = module.context();
    let layout = context.structure(&[32, 32, 32, 32, 64, 64, 64, 64].map(|bits| context.int(bits)));
    let declared = module
        .global(NAME)
        .unwrap_or_else(|| module.add_global(NAME, layout, 0));
    let environment = redeclare(module, declared, layout, target.address_spaces.constant);
    environment.set_initializer(layout.zero());
    environment.set_alignment(8);
    publish(module, NAME);
    environment
}

/// Lets the host find a variable in the image, once however many files define it.
fn publish(module: &Module, name: &str) -> Option<Value> {
    module.global(name).inspect(|variable| {
        variable.set_linkage(
            Linkage::LLVMWeakAnyLinkage,
            Visibility::LLVMProtectedVisibility,
        );
    })
}

/// Puts variables in `llvm.used`, which also stops clang from making a private copy of them.
fn keep(module: &Module, target: &Target, variables: &[Option<Value>]) {
    let pointer = module.context().pointer(0);
    let kept: Vec<_> = variables
        .iter()
        .flatten()
        .map(|variable| variable.cast_to(pointer))
        .collect();
    let list = pointer.constant_array(&kept);
    let used = module.add_global("llvm.used", list.type_of(), target.address_spaces.compiler);
    used.set_initializer(list);
    used.set_section("llvm.metadata");
    used.set_linkage(
        Linkage::LLVMAppendingLinkage,
        Visibility::LLVMDefaultVisibility,
    );
}

/// Each Rust reference leaves one. They tell nothing, and slow every user's build.
fn drop_null_assumptions(module: &Module, target: &Target) -> Result<(), Error> {
    for assumption in module
        .function("llvm.assume")
        .into_iter()
        .flat_map(Value::users)
    {
        let condition = assumption.operand(0);
        if condition.opcode() == Some(Opcode::LLVMICmp)
            && condition.operand(0).type_of().address_space().is_some()
        {
            assumption.erase();
        }
    }
    Ok(module.run_passes("function(dce)", Some(&target.machine()?))?)
}

/// Hides what a region shares from openmp-opt until the region's entry point has been inlined.
///
/// openmp-opt calls every body directly from that one function. Nested regions can then make it
/// recursive while LLVM believes that it is not, and stores to their shared variables would be lost.
fn conceal_shared_variables(module: &Module) {
    const ARRAY: usize = 7;
    if let Some(entry_point) = module.function("__kmpc_parallel_60") {
        let array = entry_point.parameters()[ARRAY];
        let concealed = freeze(&Builder::before(entry_point.instructions()[0]), array);
        array.replace_uses_with(concealed);
        concealed.set_operand(0, array);
    }
}

/// A reduction's values stay in registers only if its callbacks are inlined, and the inliner
/// overrates their cost: it cannot see that each call keeps one of the shuffle's modes.
fn inline_callbacks(module: &Module) {
    let context = module.context();
    let (pointer, short) = (context.pointer(0), context.int(16));
    let shuffle_callback = [pointer, short, short, short, pointer];
    for call in module.functions().into_iter().flat_map(Value::instructions) {
        let indirect = call.callee().is_some_and(|callee| !callee.is_function());
        if indirect
            && call
                .operands()
                .into_iter()
                .map(Value::type_of)
                .eq(shuffle_callback)
        {
            call.add_attribute(Place::Function, Attribute::Flag("alwaysinline"));
        }
    }
}

/// openmp-opt gives entry points attributes of its own, and these clash with an inferred
/// `readnone` on an argument that we do not use.
///
/// It also deletes calls to a function that is marked as touching only what its arguments point to,
/// once it sees that they point to a global variable.
fn forget_inferred_facts(module: &Module) {
    let is_pointer = |value: &Value| value.type_of().address_space().is_some();
    for function in module.functions() {
        if !function.is_declaration() && function.parameters().iter().any(is_pointer) {
            function.remove_attribute(Place::Function, "memory");
        }
    }
    for function in entry_points(module) {
        for index in 0..function.parameters().len() as u32 {
            function.remove_attribute(Place::Parameter(index), "readnone");
        }
    }
}

fn check_imports(module: &Module, target: &Target) -> Result<(), Error> {
    let allowed = |name: &String| {
        name.starts_with("llvm.")
            || name.starts_with(ONCE)
            || name == "__devicertl_dynamic_shared"
            || heap::SYMBOLS.contains(&name.as_str())
            || target.imports.contains(name)
    };
    let symbols = module.functions().into_iter().chain(module.globals());
    let stray = symbols
        .filter(|symbol| symbol.is_declaration())
        .map(Value::name)
        .find(|name| !allowed(name));
    stray.map_or(Ok(()), |name| {
        Err(Error::Undefined(target.name.clone(), name))
    })
}
