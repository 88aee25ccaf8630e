//! Gives each kernel an entry that the simulator can call.

use devicertl_abi::environment::{KernelEnvironment, Setting};
use devicertl_llvm::{Attribute, Builder, Convention, Module, Place, Type, Value};
use devicertl_virtual_abi::{DESCRIPTION_SUFFIX, ENTRY_SUFFIX, PLAIN_MODE};

use crate::symbols;

const PTX_KERNEL: u32 = Convention::LLVMPTXKernelCallConv as u32;
const AMDGPU_KERNEL: u32 = Convention::LLVMAMDGPUKERNELCallConv as u32;

/// The module's kernels, while they still have a GPU's calling convention.
pub fn find(module: &Module) -> Vec<Value> {
    let mut functions = symbols::definitions(module);
    functions.retain(|&function| matches!(function.convention(), PTX_KERNEL | AMDGPU_KERNEL));
    functions
}

/// Makes the kernels through which libomptarget's CUDA plugin runs constructors and destructors.
pub fn for_constructors(module: &Module) -> Vec<Value> {
    let lists = [("llvm.global_ctors", "init"), ("llvm.global_dtors", "fini")];
    let kernels = lists.map(|(list, phase)| Some(for_list(module, module.global(list)?, phase)));
    kernels.into_iter().flatten().collect()
}

fn for_list(module: &Module, list: Value, phase: &str) -> Value {
    let entries = (0..).map_while(|index| list.initializer()?.element(index));
    let mut functions: Vec<_> = entries
        .filter_map(|entry| Some((entry.element(0)?.as_int(), entry.element(1)?)))
        .collect();
    functions.sort_by_key(|&(priority, _)| priority);
    if phase == "fini" {
        functions.reverse();
    }
    list.erase();

    let context = module.context();
    let signature = context.void().function(&[]);
    let kernel = module.declare(&format!("nvptx$device${phase}"), signature);
    let code = Builder::at_end(kernel.append_block(""));
    for (_, function) in functions {
        code.call_pointer(signature, function, &[]);
    }
    code.finish();
    // The plugin insists on building a list of its own in these, which nothing here reads.
    for part in ["start", "end", "object_all_0"] {
        symbols::export_data(
            module,
            &format!("__{phase}_array_{part}"),
            code.pointer().zero(),
        );
    }
    kernel
}

/// Exports `kernel`'s entry and description.
pub fn export(module: &Module, kernel: Value, shared_bytes: u64) {
    let context = module.context();
    let name = kernel.name();
    let signature = context.void().function(&[context.pointer(0)]);
    let entry = module.declare(&format!("{name}{ENTRY_SUFFIX}"), signature);
    entry.add_attribute(Place::Function, Attribute::Text("frame-pointer", "all"));
    entry.export();
    kernel.export();

    let code = Builder::at_end(entry.append_block(""));
    let packed = entry.parameters()[0];
    let mut description = vec![
        mode(module, &name).map_or(PLAIN_MODE.0.into(), |mode| mode as u64),
        shared_bytes,
    ];
    let mut arguments = Vec::new();
    let mut end = 0_u64;
    for (index, parameter) in (0..).zip(kernel.parameters()) {
        let in_place = aggregate_in_place(kernel, index);
        let of = in_place.unwrap_or(parameter.type_of());
        let offset = end.next_multiple_of(module.alignment_of(of).into());
        end = offset + module.size_of(of);
        description.extend([offset, end - offset]);
        arguments.push(match in_place {
            Some(_) => {
                let address = code.offset(packed, offset as usize);
                code.cast(address, parameter.type_of())
            }
            None => code.load_at(of, packed, offset as usize),
        });
    }
    code.call(kernel, &arguments);
    code.finish();

    let number = context.int(32);
    let numbers: Vec<_> = description
        .into_iter()
        .map(|n| number.constant(n))
        .collect();
    symbols::export_data(
        module,
        &format!("{name}{DESCRIPTION_SUFFIX}"),
        number.constant_array(&numbers),
    );
}

/// The type that a parameter points to, if that aggregate itself lies among the arguments.
fn aggregate_in_place(kernel: Value, index: u32) -> Option<Type> {
    ["byval", "byref"]
        .into_iter()
        .find_map(|name| kernel.type_attribute(Place::Parameter(index), name))
}

/// The execution mode in the environment of an OpenMP kernel.
fn mode(module: &Module, kernel: &str) -> Option<i64> {
    let environment = module.global(&format!("{kernel}{}", KernelEnvironment::SUFFIX))?;
    let configuration = environment
        .initializer()?
        .element(KernelEnvironment::CONFIGURATION_FIELD)?;
    configuration.element(Setting::Mode as u32)?.as_int()
}
