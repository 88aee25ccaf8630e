//! Last touches to the optimised library, for the passes that meet it in the user's build.

use devicertl_abi::entry_points::parallel;
use devicertl_llvm::{Attribute, Builder, IntPredicate, Module, Opcode, Place, Value};

use super::functions::entry_points;
use super::kinds::Copies;

use crate::finish::replace_calls;
use crate::{Error, Target};

/// Each Rust reference leaves one. They tell nothing, and slow every user's build.
pub fn drop_null_assumptions(module: &Module, target: &Target) -> Result<(), Error> {
    for assumption in module
        .function("llvm.assume")
        .into_iter()
        .flat_map(Value::users)
    {
        let condition = assumption.operand(0);
        if condition.opcode() == Some(Opcode::LLVMICmp)
            && condition.operand(0).type_of().address_space().is_some()
        {
            assumption.erase();
        }
    }
    Ok(module.run_passes("function(dce)", Some(&target.machine()?))?)
}

/// Stands for `llvm.is.constant` while the library is optimised, which would answer it with false.
const IS_CONSTANT: &str = "__devicertl_is_constant";

/// Before optimisation, so that calls of the stand-in are merged and hold nothing back.
pub fn describe_constant_test(module: &Module) {
    if let Some(stand_in) = module.function(IS_CONSTANT) {
        stand_in.remove_attribute(Place::Function, "convergent");
        stand_in.add_attribute(Place::Function, Attribute::Number("memory", 0));
        for flag in ["nocallback", "nofree", "nosync", "nounwind", "willreturn"] {
            stand_in.add_attribute(Place::Function, Attribute::Flag(flag));
        }
    }
}

/// After optimisation, so that the user's build gives the answer. What is tested is a load of a
/// variable that a kernel stores once: as an invariant, it gets that value whatever lies between.
pub fn restore_constant_test(module: &Module) {
    if let Some(stand_in) = module.function(IS_CONSTANT) {
        let test = module.declare("llvm.is.constant.i32", stand_in.value_type());
        replace_calls(stand_in, |code, call| {
            // The optimiser may have shrunk the variable to a bit, which then selects the value.
            let value = call.operand(0);
            let mut sources = [value].into_iter().chain(value.operands());
            if let Some(load) = sources.find(|source| source.opcode() == Some(Opcode::LLVMLoad)) {
                load.annotate("invariant.load", &[]);
            }
            code.call(test, &[value])
        });
    }
}

/// Hides a region from openmp-opt until its entry point has been inlined.
///
/// openmp-opt calls every body directly from that one function. Nested regions can then make it
/// recursive while LLVM believes that it is not, and stores to their shared variables would be
/// lost. Hiding the body rules that out, but LTO inlines only once and would miss it. There it is
/// enough to hide the variables.
pub fn conceal_regions(module: &Module, copies: Copies) {
    let Some(entry_point) = module.function(parallel::NAME) else {
        return;
    };
    let (parameters, builder) = (
        entry_point.parameters(),
        Builder::before(entry_point.instructions()[0]),
    );
    let [body, array] =
        [parallel::BODY, parallel::SHARED_VARIABLES].map(|at| parameters[at as usize]);
    let hidden_body = builder.freeze(body);
    if copies == Copies::PerFile {
        body.replace_uses_with(hidden_body);
        return hidden_body.set_operand(0, body);
    }
    // Moves the array by its own address if the body is null, which it never is.
    let never = builder.compare(hidden_body, IntPredicate::LLVMIntEQ, body.type_of().zero());
    let address = builder.as_word(array);
    let offset = builder.select(never, address, builder.word().zero());
    let moved = builder.element(module.context().int(8), array, offset);
    array.replace_uses_with(moved);
    address.set_operand(0, array);
    moved.set_operand(0, array);
}

/// A reduction's values stay in registers only if its callbacks are inlined, and the inliner
/// overrates their cost: it cannot see that each call keeps one of the shuffle's modes.
pub fn inline_callbacks(module: &Module) {
    let context = module.context();
    let (pointer, short) = (context.pointer(0), context.int(16));
    let shuffle_callback = [pointer, short, short, short, pointer];
    for call in module.functions().into_iter().flat_map(Value::instructions) {
        let indirect = call.callee().is_some_and(|callee| !callee.is_function());
        if indirect
            && call
                .operands()
                .into_iter()
                .map(Value::type_of)
                .eq(shuffle_callback)
        {
            call.add_attribute(Place::Function, Attribute::Flag("alwaysinline"));
        }
    }
}

/// openmp-opt gives entry points attributes of its own, and these clash with an inferred
/// `readnone` on an argument that we do not use.
///
/// It also deletes calls to a function that is marked as touching only what its arguments point to,
/// once it sees that they point to a global variable.
pub fn forget_inferred_facts(module: &Module) {
    let is_pointer = |value: &Value| value.type_of().address_space().is_some();
    for function in module.functions() {
        if !function.is_declaration() && function.parameters().iter().any(is_pointer) {
            function.remove_attribute(Place::Function, "memory");
        }
    }
    for function in entry_points(module) {
        for index in 0..function.parameters().len() as u32 {
            function.remove_attribute(Place::Parameter(index), "readnone");
        }
    }
}
