//! Keeps openmp-opt from running, on every thread, runtime code that was called by one.
//!
//! To make a generic kernel SPMD, openmp-opt has all threads run its serial code, callees included,
//! and guards each store with barriers. Code that asks which lane it is then deadlocks. Such code
//! calls the marker, which becomes an entry point that openmp-opt knows by name and will not
//! convert. Once that is inlined, its body still stops later attempts, and costs no instruction.

use devicertl_abi::entry_points::host;
use devicertl_llvm::{Attribute, Builder, Module, Place, Value};

const MARKER: &str = "__devicertl_stay_generic";
/// A routine of the host's runtime, which no compiler calls on a device.
const KNOWN_NAME: &str = host::PUSH_NUM_THREADS;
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
    known.make_private();
    mark_harmless(known);
    known.add_attribute(Place::Function, Attribute::Flag("noinline"));

    let (builder, signature) = (Builder::at_end(known.append_block("")), marker.value_type());
    let call = builder.call_pointer(signature, signature.assembly("", ""), &[]);
    mark_harmless(call);
    let calls_nothing = Attribute::Text("llvm.assume", "ompx_no_call_asm");
    call.add_attribute(Place::Function, calls_nothing);
    builder.finish();

    for call in marker.calls() {
        Builder::before(call).call(known, &parameters.map(|of| of.zero()));
        call.erase();
    }
    marker.erase();
}
