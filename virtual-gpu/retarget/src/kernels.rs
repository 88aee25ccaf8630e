//! Gives each kernel an entry that the simulator can call.

use devicertl_llvm::{Attribute, Module, Opcode, Place, Type, Value, llvm};
use devicertl_virtual_abi::{DESCRIPTION_SUFFIX, ENTRY_SUFFIX, PLAIN_MODE};

use crate::ir::{self, Writer};

const PTX_KERNEL: u32 = 71;
const AMDGPU_KERNEL: u32 = 91;

/// The module's kernels, while they still have a GPU's calling convention.
pub fn find(module: &Module) -> Vec<Value> {
    let mut functions = ir::definitions(module);
    functions.retain(|&function| matches!(ir::convention(function), PTX_KERNEL | AMDGPU_KERNEL));
    functions
}

/// Makes the kernels through which libomptarget's CUDA plugin runs constructors and destructors.
pub fn for_constructors(module: &Module) -> Vec<Value> {
    let lists = [("llvm.global_ctors", "init"), ("llvm.global_dtors", "fini")];
    let kernels = lists.map(|(list, phase)| Some(for_list(module, module.global(list)?, phase)));
    kernels.into_iter().flatten().collect()
}

fn for_list(module: &Module, list: Value, phase: &str) -> Value {
    let entries = (0..).map_while(|index| ir::element(list.initializer()?, index));
    let mut functions: Vec<_> = entries
        .filter_map(|entry| Some((ir::element(entry, 0)?.as_int(), ir::element(entry, 1)?)))
        .collect();
    functions.sort_by_key(|&(priority, _)| priority);
    if phase == "fini" {
        functions.reverse();
    }
    list.erase();

    let context = module.context();
    let signature = context.void().function(&[]);
    let kernel = module.declare(&format!("nvptx$device${phase}"), signature);
    let writer = Writer::at_end(kernel.append_block(""));
    for (_, function) in functions {
        writer.call_pointer(signature, function, &[]);
    }
    writer.ret(None);
    // The plugin insists on building a list of its own in these, which nothing here reads.
    for part in ["start", "end", "object_all_0"] {
        ir::export_data(
            module,
            &format!("__{phase}_array_{part}"),
            writer.pointer.zero(),
        );
    }
    kernel
}

/// Exports `kernel`'s entry and description.
pub fn export(module: &Module, kernel: Value) {
    let context = module.context();
    let name = kernel.name();
    let signature = context.void().function(&[context.pointer(0)]);
    let entry = module.declare(&format!("{name}{ENTRY_SUFFIX}"), signature);
    entry.add_attribute(Place::Function, Attribute::Text("frame-pointer", "all"));
    ir::export(entry);
    ir::export(kernel);

    let writer = Writer::at_end(entry.append_block(""));
    let packed = entry.parameters()[0];
    let mut description = vec![mode(module, &name).map_or(PLAIN_MODE.into(), |mode| mode as u64)];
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
                let address = writer.offset(packed, offset as usize);
                writer.cast(Opcode::LLVMAddrSpaceCast, address, parameter.type_of())
            }
            None => writer.load(of, packed, offset as usize),
        });
    }
    writer.call(kernel, &arguments);
    writer.ret(None);

    let number = context.int(32);
    let numbers: Vec<_> = description
        .into_iter()
        .map(|n| number.constant(n))
        .collect();
    ir::export_data(
        module,
        &format!("{name}{DESCRIPTION_SUFFIX}"),
        number.constant_array(&numbers),
    );
}

/// The type that a parameter points to, if that aggregate itself lies among the arguments.
fn aggregate_in_place(kernel: Value, index: u32) -> Option<Type> {
    ["byval", "byref"].into_iter().find_map(|name| {
        let kind = llvm!(core::LLVMGetEnumAttributeKindForName(
            name.as_ptr().cast(),
            name.len()
        ));
        let attribute = llvm!(core::LLVMGetEnumAttributeAtIndex(kernel.0, index + 1, kind));
        (!attribute.is_null()).then(|| Type(llvm!(core::LLVMGetTypeAttributeValue(attribute))))
    })
}

/// The execution mode in the environment of an OpenMP kernel.
fn mode(module: &Module, kernel: &str) -> Option<i64> {
    let environment = module.global(&format!("{kernel}_kernel_environment"))?;
    ir::element(ir::element(environment.initializer()?, 0)?, 2)?.as_int()
}
