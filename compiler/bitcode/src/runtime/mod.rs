//! The finishing rules that only the OpenMP runtime needs: its contract with clang, openmp-opt and
//! the host plugin.

mod functions;
mod kinds;
mod later_passes;
mod stay_generic;
#[cfg(test)]
mod tests;
mod variables;

use devicertl_abi::Release;
use devicertl_llvm::{Module, Value};

pub use self::kinds::Build;
pub(crate) use self::kinds::Copies;
use crate::{Error, Target, finish, heap, optimise};

/// Makes the runtime library out of what rustc wrote.
pub(crate) fn finish_runtime(
    module: &Module,
    target: &Target,
    release: Release,
    build: Build,
    copies: Copies,
) -> Result<(), Error> {
    finish(module, target)?;
    functions::hide_entry_points(module);
    functions::keep_atomics_on_the_device(module);
    functions::define_library_defaults(module, target);
    variables::define_flag(module, "__devicertl_debug_build", build == Build::Debug);
    variables::define_flag(
        module,
        "__devicertl_copied_into_each_file",
        copies == Copies::PerFile,
    );
    variables::fit_rpc_client(module, release);
    variables::place_in_global_memory(module, target);
    variables::place_variables(module, target, copies);
    variables::define_compiler_settings(module, target);
    variables::define_host_allocators(module, target, copies);
    let environment = variables::define_device_environment(module, target);
    let version = variables::publish(module, "__devicertl_version");
    variables::publish(module, devicertl_abi::symbols::RPC_CLIENT);
    variables::keep(module, target, &[Some(environment), version]);
    stay_generic::describe_marker(module);
    later_passes::describe_constant_test(module);
    optimise(module, target)?;
    later_passes::restore_constant_test(module);
    later_passes::drop_null_assumptions(module, target)?;
    later_passes::inline_callbacks(module);
    later_passes::conceal_regions(module, copies);
    later_passes::forget_inferred_facts(module);
    stay_generic::replace_marker(module);
    check_imports(module, target)?;
    Ok(module.verify()?)
}

fn check_imports(module: &Module, target: &Target) -> Result<(), Error> {
    let allowed = |name: &String| {
        name.starts_with("llvm.")
            || name.starts_with(variables::ONCE)
            || name == "__devicertl_dynamic_shared"
            || name == devicertl_abi::symbols::HOST_ALLOCATORS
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
