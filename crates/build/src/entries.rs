//! Gives each `#[kernel]` function an entry that a driver can launch.
//!
//! rustc's conventions for passing structs to kernels differ between vendors and are unstable. So an
//! entry takes only 8-byte words, and hands them to the Rust code as an array.

use std::iter::{once, repeat_n};

use devicertl_kernel::abi::{Description, ENTRY_SUFFIX, INSTANCE_SUFFIX, Packing};
use devicertl_llvm::{Attribute, Builder, Convention, Module, Place, Value};
use devicertl_toolchain::Vendor;

use crate::Error;

/// Both vendors' address space for device memory.
pub const GLOBAL_MEMORY: u32 = 1;

/// A kernel that a driver can launch.
pub struct Entry {
    pub function: Value,
    pub signature: u64,
    pub max_threads: u64,
}

/// Adds an entry for each instance of a kernel.
pub fn add(module: &Module, vendor: Vendor) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut line_tables) = (Vec::<Entry>::new(), Vec::new());
    for instance in module.globals() {
        let Some(fields) = instance
            .initializer()
            .filter(|_| instance.name().ends_with(INSTANCE_SUFFIX))
        else {
            continue;
        };
        let [body, description] =
            [0, 1].map(|it| fields.element(it).expect("an instance has both"));
        let Description {
            signature,
            max_threads,
            parameters,
        } = read(description);
        instance.erase();
        if entries.iter().any(|it| it.signature == signature) {
            continue;
        }
        body.inline_always();
        let name = String::from_utf8_lossy(&parameters.name).replace('\0', "");
        let symbols = (2..).map(|number| format!("{name}_{number}{ENTRY_SUFFIX}"));
        let mut symbols = once(format!("{name}{ENTRY_SUFFIX}")).chain(symbols);
        let symbol = symbols
            .find(|it| module.function(it).is_none())
            .expect("they never end");
        let function = add_entry(
            module,
            vendor,
            &symbol,
            body,
            &words_of(&parameters.packings),
        );
        limit_threads(function, vendor, max_threads);
        line_tables.push((function, body.subprogram()));
        entries.push(Entry {
            function,
            signature,
            max_threads,
        });
    }
    module.run_passes("always-inline,globaldce", None)?;
    // Each body is gone now, and its entry takes over its line table.
    for (entry, table) in line_tables {
        entry.set_subprogram(table);
    }
    Ok(entries)
}

fn limit_threads(entry: Value, vendor: Vendor, max_threads: u64) {
    let (name, value) = match vendor {
        _ if max_threads == 0 => return,
        Vendor::Nvidia => ("nvvm.maxntid", max_threads.min(1024).to_string()),
        Vendor::Amd => (
            "amdgpu-flat-work-group-size",
            format!("1,{}", max_threads.min(1024)),
        ),
    };
    entry.add_attribute(Place::Function, Attribute::Text(name, &value));
}

pub fn is_nvidia_kernel(function: Value) -> bool {
    function.convention() == Convention::LLVMPTXKernelCallConv as u32
}

/// rustc writes all of a static but its addresses as a string of bytes.
fn read(description: Value) -> Description {
    let bytes = description.bytes().and_then(|it| it.try_into().ok());
    let bytes: [u8; size_of::<Description>()] = bytes.expect("the host's layout is the GPU's");
    // SAFETY: any bytes are a description.
    unsafe { std::mem::transmute(bytes) }
}

/// One parameter of an entry. What LLVM knows of an address picks the instructions that use it.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    ReadOnlyAddress,
    Address,
    Other,
}

fn words_of(packings: &[Packing]) -> Vec<Word> {
    let words = packings.iter().flat_map(
        |&Packing {
             addresses,
             others,
             read_only,
             ..
         }| {
            let address = if read_only == 1 {
                Word::ReadOnlyAddress
            } else {
                Word::Address
            };
            repeat_n(address, addresses as usize).chain(repeat_n(Word::Other, others as usize))
        },
    );
    words.collect()
}

fn add_entry(module: &Module, vendor: Vendor, symbol: &str, body: Value, words: &[Word]) -> Value {
    let context = module.context();
    let types = words.iter().map(|word| match word {
        Word::Other => context.int(64),
        _ => context.pointer(GLOBAL_MEMORY),
    });
    let entry = module.declare(symbol, context.void().function(&types.collect::<Vec<_>>()));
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
