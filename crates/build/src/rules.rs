//! The finishing rules that `devicertl-kernel` relies on, beyond those of the runtime.

use devicertl_bitcode::Target;
use devicertl_image::VERSION_SYMBOL;
use devicertl_kernel::abi::{
    ATOMIC_ADD_PREFIX, CONSOLE_LINK, FIXED_PANIC, HAS_CONSOLE, INSTANCE_SUFFIX, MEMCMP,
    OUT_OF_BOUNDS, TEAM_MEMORY,
};
use devicertl_llvm::AtomicOperation::LLVMAtomicRMWBinOpFAdd;
use devicertl_llvm::{Attribute, Builder, Module, Place, Value};

use crate::Error;

/// What formats text, as it appears in symbols.
const FORMATTING: [&str; 3] = ["3fmt", "7flt2dec", "6bignum"];

/// Both vendors' address space for team-shared memory.
const SHARED_MEMORY: u32 = 3;

/// Who starts the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// `devicertl-host` launches its kernels.
    Host,
    /// A C program's target regions call its functions.
    C,
}

/// Finishes what rustc wrote.
pub fn apply(module: &Module, target: &Target, caller: Caller) -> Result<(), Error> {
    add_floats_atomically(module);
    add_team_variables(module);
    lighten_panics(module);
    keep_cold_code_small(module);
    if let Some(memcmp) = module.function("memcmp") {
        substitute(module, memcmp, MEMCMP);
    }
    if let Some(flag) = module.global(HAS_CONSOLE) {
        flag.set_initializer(
            flag.value_type()
                .constant(u64::from(caller == Caller::Host)),
        );
        flag.set_constant(true);
        flag.make_private();
    }
    for symbol in module.functions().into_iter().chain(module.globals()) {
        let name = symbol.name();
        let wanted = match caller {
            Caller::Host => name == CONSOLE_LINK || name.ends_with(INSTANCE_SUFFIX),
            Caller::C => {
                !name.starts_with("__devicertl_") && !name.starts_with("_R") && !name.contains('.')
            }
        };
        if !wanted && !symbol.is_declaration() && !name.starts_with("llvm.") {
            symbol.make_private();
        }
    }
    if caller == Caller::Host {
        module
            .global(CONSOLE_LINK)
            .into_iter()
            .chain([version(module)])
            .for_each(Value::export);
    }
    Ok(devicertl_bitcode::finish(module, target)?)
}

/// Makes the calls of `function` go to the one named `ours`, if its type is the same.
fn substitute(module: &Module, function: Value, ours: &str) {
    if let Some(ours) = module
        .function(ours)
        .filter(|ours| ours.value_type() == function.value_type())
    {
        function.replace_uses_with(ours);
    }
}

fn version(module: &Module) -> Value {
    let byte = module.context().int(8);
    let text = env!("CARGO_PKG_VERSION").bytes().chain([0]);
    let text = byte.constant_array(
        &text
            .map(|letter| byte.constant(letter.into()))
            .collect::<Vec<_>>(),
    );
    let version = module.add_global(
        VERSION_SYMBOL,
        text.type_of(),
        crate::entries::GLOBAL_MEMORY,
    );
    version.set_initializer(text);
    version
}

fn add_team_variables(module: &Module) {
    for call in module
        .function(TEAM_MEMORY)
        .into_iter()
        .flat_map(Value::calls)
    {
        let [bytes, alignment] =
            [0, 1].map(|it| call.operand(it).as_int().expect("it is a constant"));
        let of = module.context().int(8).array(bytes as u64);
        let variable = module.add_global("team_variable", of, SHARED_MEMORY);
        variable.set_initializer(of.undef());
        // Neighbours in an array can then be loaded together.
        variable.set_alignment(alignment.max(16) as u32);
        variable.make_private();
        call.replace_uses_with(variable.cast_to(call.type_of()));
        // It was out of line only to be one call for each variable.
        call.block().function().inline_always();
        call.erase();
    }
}

fn add_floats_atomically(module: &Module) {
    let stand_ins = module
        .functions()
        .into_iter()
        .filter(|function| function.name().starts_with(ATOMIC_ADD_PREFIX));
    for call in stand_ins.flat_map(Value::users) {
        let (place, value) = (call.operand(0), call.operand(1));
        call.replace_uses_with(Builder::before(call).atomic(
            LLVMAtomicRMWBinOpFAdd,
            place,
            value,
            "",
        ));
        call.erase();
    }
}

/// Keeps `core::fmt` out of kernels whose panics need no formatting. If `core` renames these
/// functions, panics still work, and only cost more.
fn lighten_panics(module: &Module) {
    for function in module.functions() {
        let name = function.name();
        if name.contains("4core9panicking18panic_bounds_check") {
            substitute(module, function, OUT_OF_BOUNDS);
        } else if name.contains("4core6option13expect_failed") {
            substitute(module, function, FIXED_PANIC);
        } else if name.contains("4core9panicking9panic_fmt") || name.ends_with("rust_begin_unwind")
        {
            function.inline_always();
        }
    }
}

/// Unrolled and inlined for speed, the code that panics and formats would take every register, and
/// minutes to compile.
fn keep_cold_code_small(module: &Module) {
    for function in module.functions() {
        let has = |attribute| function.has_attribute(Place::Function, attribute);
        let formats = FORMATTING.iter().any(|path| function.name().contains(path));
        if formats || has("noreturn") {
            function.add_attribute(Place::Function, Attribute::Flag("optsize"));
        }
        if formats && !has("inlinehint") && !has("alwaysinline") {
            function.add_attribute(Place::Function, Attribute::Flag("noinline"));
        }
    }
}
