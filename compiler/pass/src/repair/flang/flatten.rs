//! Puts all of a flang kernel's serial code in the kernel's own function.

use devicertl_abi::entry_points::static_loop::{
    BODY, DISTRIBUTE, DISTRIBUTE_CHUNK, ITERATIONS, VARIABLES,
};
use devicertl_abi::symbols::OUTLINED_BY_FLANG;
use devicertl_llvm::{Attribute, Builder, IntPredicate, Module, Opcode, Place, Value};

use super::building::place_in_grid;
use crate::ir::queries::{calls, is_private_to_its_user};
use crate::ir::region::add_function;

/// Whether it is a `distribute` loop whose chunks are single iterations.
fn is_distribute(call: Value) -> bool {
    let is_named = |suffix| calls(call, &format!("{DISTRIBUTE}{suffix}"));
    (is_named("4u") || is_named("8u")) && call.operand(DISTRIBUTE_CHUNK).as_int() == Some(0)
}

/// `function`, and what was outlined from it other than parallel regions and tasks.
pub fn serial_parts(function: Value) -> Vec<Value> {
    let runs = |call: Value| match is_distribute(call) {
        true => Some(call.operand(BODY)),
        false => call.callee(),
    };
    let outlined = (function.instructions().into_iter().filter_map(runs))
        .filter(|&part| is_private_to_its_user(part) && part.name().contains(OUTLINED_BY_FLANG));
    let inner = outlined.flat_map(serial_parts);
    [function].into_iter().chain(inner).collect()
}

/// Afterwards, only variables whose addresses matter are in memory.
pub fn into_kernel(module: &Module, kernel: Value, parts: &[Value]) {
    let instructions = parts.iter().flat_map(|part| part.instructions());
    let loops: Vec<_> = instructions.filter(|&it| is_distribute(it)).collect();
    let loops = loops.into_iter().map(|call| expose_loop(module, call));
    for part in loops
        .chain(parts.iter().copied())
        .filter(|&it| it != kernel)
    {
        part.remove_attribute(Place::Function, "optnone");
        part.remove_attribute(Place::Function, "noinline");
        part.add_attribute(Place::Function, Attribute::Flag("alwaysinline"));
    }
    let inlined = module.run_passes("always-inline", None);
    inlined.expect("LLVM has this pass");
    kernel.run_passes("sroa");
}

/// Replaces the runtime's loop, whose callback openmp-opt cannot follow, by the function that this gives.
fn expose_loop(module: &Module, call: Value) -> Value {
    let (context, body) = (module.context(), call.operand(BODY));
    let arguments = [VARIABLES, ITERATIONS].map(|index| call.operand(index));
    let name = format!("{}.loop", body.name());
    let function = add_function(module, &name, &arguments.map(Value::type_of), body);
    let [variables, iterations] = [0, 1].map(|index| function.parameters()[index]);
    let [entry, test, step, end] = [""; 4].map(|name| function.append_block(name));

    // In 64 bits, adding the teams cannot overflow.
    let (code, wide) = (Builder::at_end(entry), context.int(64));
    let [team, teams] = place_in_grid(module, &code);
    let limit = code.resize(iterations, wide);
    code.jump(test);

    let code = Builder::at_end(test);
    let iteration = code.phi(wide);
    code.branch(
        code.compare(iteration, IntPredicate::LLVMIntULT, limit),
        step,
        end,
    );

    let code = Builder::at_end(step);
    code.call(
        body,
        &[code.resize(iteration, iterations.type_of()), variables],
    );
    iteration.add_incoming(team, entry);
    iteration.add_incoming(code.binary(Opcode::LLVMAdd, iteration, teams), step);
    code.jump(test);
    Builder::at_end(end).finish();

    Builder::before(call).call(function, &arguments);
    call.erase();
    function
}
