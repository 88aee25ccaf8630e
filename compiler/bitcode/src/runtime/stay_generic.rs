//! Keeps openmp-opt from running, on every thread, runtime code that was called by one.
//!
//! To make a generic kernel SPMD, openmp-opt has all threads run its serial code, callees included,
//! and guards each store with barriers. Code that asks which lane it is then deadlocks. Such code
//! calls the marker, which becomes an entry point that openmp-opt knows by name and will not
//! convert. Once that is inlined, its body still stops later attempts, and costs no instruction.

use devicertl_llvm::sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use devicertl_llvm::{Attribute, Block, Builder, Module, Place, Value, llvm};

use crate::finish::make_private;

const MARKER: &str = "__devicertl_stay_generic";
/// A routine of the host's runtime, which no compiler calls on a device.
const KNOWN_NAME: &str = "__kmpc_push_num_threads";
/// `memory(inaccessiblemem: readwrite)`
const TOUCHES_NO_VARIABLE: Attribute = Attribute::Number("memory", 0b1100);

fn mark_harmless(value: Value) {
    value.add_attribute(Place::Function, TOUCHES_NO_VARIABLE);
    for flag in ["nocallback", "nofree", "nosync", "nounwind", "willreturn"] {
        value.add_attribute(Place::Function, Attribute::Flag(flag));
    }
}

/// Before optimisation, so that the marker holds nothing back.
pub(crate) fn describe_marker(module: &Module) {
    if let Some(marker) = module.function(MARKER) {
        marker.remove_attribute(Place::Function, "convergent");
        mark_harmless(marker);
    }
}

/// After optimisation, which would inline the replacement or drop its parameters.
pub(crate) fn replace_marker(module: &Module) {
    let Some(marker) = module.function(MARKER) else {
        return;
    };
    let context = module.context();
    let parameters = [context.pointer(0), context.int(32), context.int(32)];
    let known = module.declare(KNOWN_NAME, context.void().function(&parameters));
    make_private(known);
    mark_harmless(known);
    known.add_attribute(Place::Function, Attribute::Flag("noinline"));

    let (name, signature) = (c"".as_ptr(), marker.value_type().0);
    let body = llvm!(core::LLVMAppendBasicBlockInContext(
        context.0, known.0, name
    ));
    let builder = Builder::at_end(Block(body));
    let (has_effects, dialect) = (1, LLVMInlineAsmDialectATT);
    let nothing = llvm!(core::LLVMGetInlineAsm(
        signature,
        name,
        0,
        name,
        0,
        has_effects,
        0,
        dialect,
        0
    ));
    let no_arguments = std::ptr::null_mut();
    let call = Value(llvm!(core::LLVMBuildCall2(
        builder.0,
        signature,
        nothing,
        no_arguments,
        0,
        name
    )));
    mark_harmless(call);
    let calls_nothing = Attribute::Text("llvm.assume", "ompx_no_call_asm");
    call.add_attribute(Place::Function, calls_nothing);
    llvm!(core::LLVMBuildRetVoid(builder.0));

    for call in marker.calls() {
        Builder::before(call).call(known, &parameters.map(|of| of.zero()));
        call.erase();
    }
    marker.erase();
}
