//! Gives each `#[kernel]` function an entry that a driver can launch.
//!
//! rustc's conventions for passing structs to kernels differ between vendors and are unstable. So an
//! entry takes only 8-byte words, and hands them to the Rust code as an array.

use std::iter::repeat_n;

use devicertl_kernel::abi::{BODY_SUFFIX, ENTRY_SUFFIX, Packing, SIGNATURE_SUFFIX};
use devicertl_llvm::sys::LLVMCallConv;
use devicertl_llvm::{Attribute, Block, Builder, Module, Place, Value, llvm};
use devicertl_toolchain::Vendor;

use crate::Error;
use crate::rules::{hide, inline_always, publish};

/// Both vendors' address space for device memory.
pub const GLOBAL_MEMORY: u32 = 1;

/// Adds the entries, and gives each kernel's name and the hash of its signature.
pub fn add(module: &Module, vendor: Vendor) -> Result<Vec<(String, u64)>, Error> {
    let mut line_tables = Vec::new();
    let entry_of = |body: Value| {
        let name = body.name().strip_suffix(BODY_SUFFIX)?.to_owned();
        let signature = module.global(&format!("{name}{SIGNATURE_SUFFIX}"))?;
        let numbers = numbers_in(module, signature);
        let (&hash, packings) = numbers.split_first()?;
        hide(signature);
        hide(body);
        inline_always(body);
        let entry = add_entry(module, vendor, &name, body, &words_of(packings));
        line_tables.push((entry, llvm!(debuginfo::LLVMGetSubprogram(body.0))));
        Some((name, hash))
    };
    let kernels = module
        .functions()
        .into_iter()
        .filter_map(entry_of)
        .collect();
    module.run_passes("always-inline", None)?;
    // Each body is gone now, and its entry takes over its line table.
    for (entry, table) in line_tables {
        llvm!(debuginfo::LLVMSetSubprogram(entry.0, table));
    }
    Ok(kernels)
}

pub fn is_nvidia_kernel(function: Value) -> bool {
    llvm!(core::LLVMGetFunctionCallConv(function.0)) == LLVMCallConv::LLVMPTXKernelCallConv as u32
}

/// The `u64`s of a static, which rustc writes as a string of bytes.
fn numbers_in(module: &Module, variable: Value) -> Vec<u64> {
    let byte = |index| {
        let bytes = variable.initializer()?;
        Value::present(llvm!(core::LLVMGetAggregateElement(bytes.0, index as u32)))?.as_int()
    };
    let bytes = (0..module.size_of(variable.value_type()))
        .map(|index| byte(index).expect("it is all bytes") as u8);
    bytes
        .collect::<Vec<_>>()
        .as_chunks()
        .0
        .iter()
        .map(|&word| u64::from_le_bytes(word))
        .collect()
}

/// One parameter of an entry. What LLVM knows of an address picks the instructions that use it.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    ReadOnlyAddress,
    Address,
    Other,
}

fn words_of(packings: &[u64]) -> Vec<Word> {
    let words = packings
        .as_chunks::<{ size_of::<Packing>() / 8 }>()
        .0
        .iter()
        .flat_map(|&[addresses, others, read_only, ..]| {
            let address = if read_only == 1 {
                Word::ReadOnlyAddress
            } else {
                Word::Address
            };
            repeat_n(address, addresses as usize).chain(repeat_n(Word::Other, others as usize))
        });
    words.collect()
}

fn add_entry(module: &Module, vendor: Vendor, name: &str, body: Value, words: &[Word]) -> Value {
    let context = module.context();
    let types = words.iter().map(|word| match word {
        Word::Other => context.int(64),
        _ => context.pointer(GLOBAL_MEMORY),
    });
    let entry = module.declare(
        &format!("{name}{ENTRY_SUFFIX}"),
        context.void().function(&types.collect::<Vec<_>>()),
    );
    for (index, _) in (0..)
        .zip(words)
        .filter(|(_, word)| **word == Word::ReadOnlyAddress)
    {
        entry.add_attribute(Place::Parameter(index), Attribute::Flag("noalias"));
        entry.add_attribute(Place::Parameter(index), Attribute::Flag("readonly"));
    }
    let convention = match vendor {
        Vendor::Nvidia => LLVMCallConv::LLVMPTXKernelCallConv,
        Vendor::Amd => LLVMCallConv::LLVMAMDGPUKERNELCallConv,
    };
    llvm!(core::LLVMSetFunctionCallConv(entry.0, convention as u32));
    entry.add_attribute(Place::Function, Attribute::Flag("convergent"));
    entry.add_attribute(Place::Function, Attribute::Flag("nounwind"));
    entry.add_attribute(
        Place::Function,
        Attribute::Text("uniform-work-group-size", "true"),
    );
    publish(entry);

    let unnamed = c"".as_ptr();
    let writer = Builder::at_end(Block(llvm!(core::LLVMAppendBasicBlockInContext(
        context.0, entry.0, unnamed
    ))));
    let generic = |value: Value| match value.type_of().address_space() {
        Some(_) => llvm!(core::LLVMBuildPointerCast(
            writer.0,
            value.0,
            context.pointer(0).0,
            unnamed
        )),
        None => value.0,
    };
    let word = context.int(64);
    let array = Value(llvm!(core::LLVMBuildAlloca(
        writer.0,
        word.array(words.len() as u64).0,
        unnamed
    )));
    for (index, parameter) in (0..).zip(entry.parameters()) {
        let place = llvm!(core::LLVMBuildGEP2(
            writer.0,
            word.0,
            array.0,
            &mut word.constant(index).0,
            1,
            unnamed
        ));
        llvm!(core::LLVMBuildStore(writer.0, generic(parameter), place));
    }
    writer.call(body, &[Value(generic(array))]);
    llvm!(core::LLVMBuildRetVoid(writer.0));
    entry
}
