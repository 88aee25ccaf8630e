//! Gives each `#[kernel]` function an entry that a driver can launch.
//!
//! rustc's conventions for passing structs to kernels differ between vendors and are unstable. So an
//! entry takes only 8-byte words, and hands them to the Rust code as an array.

use std::iter::repeat_n;

use devicertl_kernel::abi::{BODY_SUFFIX, ENTRY_SUFFIX, Packing, SIGNATURE_SUFFIX};

use devicertl_llvm::{Attribute, Builder, Convention, Module, Place, Value};
use devicertl_toolchain::Vendor;

use crate::Error;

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
        signature.make_private();
        body.make_private();
        body.inline_always();
        let entry = add_entry(module, vendor, &name, body, &words_of(packings));
        line_tables.push((entry, body.subprogram()));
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
        entry.set_subprogram(table);
    }
    Ok(kernels)
}

pub fn is_nvidia_kernel(function: Value) -> bool {
    function.convention() == Convention::LLVMPTXKernelCallConv as u32
}

/// The `u64`s of a static, which rustc writes as a string of bytes.
fn numbers_in(module: &Module, variable: Value) -> Vec<u64> {
    let byte = |index| variable.initializer()?.element(index as u32)?.as_int();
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
        Vendor::Nvidia => Convention::LLVMPTXKernelCallConv,
        Vendor::Amd => Convention::LLVMAMDGPUKERNELCallConv,
    };
    entry.set_convention(convention as u32);
    entry.add_attribute(Place::Function, Attribute::Flag("convergent"));
    entry.add_attribute(Place::Function, Attribute::Flag("nounwind"));
    entry.add_attribute(
        Place::Function,
        Attribute::Text("uniform-work-group-size", "true"),
    );
    entry.export();

    let code = Builder::at_end(entry.append_block(""));
    let generic = |value: Value| match value.type_of().address_space() {
        Some(_) => code.cast(value, code.pointer()),
        None => value,
    };
    let array = code.alloca(code.word().array(words.len() as u64));
    for (index, parameter) in (0..).zip(entry.parameters()) {
        let place = code.element(code.word(), array, code.word().constant(index));
        code.store(generic(parameter), place);
    }
    code.call(body, &[generic(array)]);
    code.finish();
    entry
}
