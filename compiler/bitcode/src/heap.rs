//! The module that reserves the device heap, so that a program has one heap of the size it chose.

use devicertl_llvm::{Context, Linkage, Module, Visibility};

use crate::{Error, Target};

/// The heap of a program that did not choose a size.
pub const DEFAULT_HEAP_BYTES: u64 = 256 << 20;
/// The smallest heap.
pub const MIN_HEAP_BYTES: u64 = 1 << 20;
/// The largest heap: the runtime names its 32-byte blocks in 32 bits.
pub const MAX_HEAP_BYTES: u64 = 64 << 30;

/// The memory, and its size.
pub(crate) const SYMBOLS: [&str; 2] = ["__devicertl_heap", "__devicertl_heap_bytes"];

/// Bitcode that, added to a device link, replaces the default heap by one of `bytes`.
pub fn heap_module(target: &Target, bytes: u64) -> Result<Vec<u8>, Error> {
    if !(MIN_HEAP_BYTES..=MAX_HEAP_BYTES).contains(&bytes) {
        return Err(Error::HeapSize(bytes));
    }
    let module = define(
        Context::create(),
        target,
        bytes,
        Linkage::LLVMExternalLinkage,
    )?;
    Ok(module.bitcode())
}

/// The default heap, which gives way to the program's own.
pub(crate) fn default_heap(context: Context, target: &Target) -> Result<Module, Error> {
    define(
        context,
        target,
        DEFAULT_HEAP_BYTES,
        Linkage::LLVMWeakAnyLinkage,
    )
}

fn define(
    context: Context,
    target: &Target,
    bytes: u64,
    linkage: Linkage,
) -> Result<Module, Error> {
    let module = context.module("heap");
    module.set_target(&target.machine()?);
    let contents = [
        context.int(8).array(bytes).zero(),
        context.int(64).constant(bytes),
    ];
    let [_memory, size] = [0, 1].map(|index| {
        let value = contents[index];
        let variable = module.add_global(
            SYMBOLS[index],
            value.type_of(),
            target.address_spaces.global,
        );
        variable.set_initializer(value);
        variable.set_alignment(16);
        variable.set_linkage(linkage, Visibility::LLVMHiddenVisibility);
        variable
    });
    size.set_constant(true);
    Ok(module)
}
