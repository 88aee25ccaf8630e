//! Makes GPU code acceptable to the host's back end, without changing what it means.

use std::sync::Once;

use devicertl_llvm::{
    Attribute, Builder, CodeModel, Module, Opcode, Optimisation, Place, TargetMachine, Value,
};
use devicertl_virtual_abi::{Model, check};

use crate::{Error, kernels, symbols};

const C_CONVENTION: u32 = 0;

const TRIPLE: &str = "x86_64-unknown-linux-gnu";

/// The host's back end. It optimises unless the user asked for no optimisation of the `kernels`.
pub fn machine(kernels: &[Value]) -> Result<TargetMachine, Error> {
    let level = match kernels.iter().any(|kernel| {
        kernel.has_attribute(Place::Function, "optnone")
            && !kernel.has_attribute(Place::Function, check::ATTRIBUTE)
    }) {
        true => Optimisation::LLVMCodeGenLevelNone,
        false => Optimisation::LLVMCodeGenLevelLess,
    };
    // With the medium code model, the device's variables may take more than 2 GiB.
    let model = CodeModel::LLVMCodeModelMedium;
    Ok(TargetMachine::tuned(
        TRIPLE, "x86-64", "+cx16", level, model,
    )?)
}

/// Does what the GPU's back end would do first.
pub fn finish_gpu_passes(module: &Module, model: Model) -> Result<(), Error> {
    // Variadic calls must get the GPU's layout, which the callee's `va_arg` already has.
    static LOWER_VARIADICS: Once = Once::new();
    LOWER_VARIADICS
        .call_once(|| devicertl_llvm::set_option(c"-expand-variadics-override=lowering"));
    for function in module.functions() {
        function.remove_attribute(Place::Function, "optnone");
    }
    // As on a GPU, a function that no kernel reaches may use what the device lacks.
    let kernels = kernels::find(module);
    let others = symbols::definitions(module)
        .into_iter()
        .filter(|it| !kernels.contains(it));
    others.for_each(Value::make_private);
    // The lists keep code alive for passes that have already run.
    let lists = ["llvm.used", "llvm.compiler.used"].map(|name| module.global(name));
    lists.into_iter().flatten().for_each(Value::erase);
    if model.is_lockstep() {
        // One return and one entry to each loop give lanes a place to meet.
        module.functions().into_iter().for_each(merge_returns);
        module.run_passes("globaldce,expand-variadics,function(loop-simplify)", None)?;
    } else {
        let machine = TargetMachine::new(&module.triple(), "sm_90", "+ptx78", false)?;
        module.run_passes("globaldce,expand-variadics,nvvm-reflect", Some(&machine))?;
    }
    Ok(())
}

fn merge_returns(function: Value) {
    let returns = function.returns();
    if returns.len() < 2 {
        return;
    }
    let exit = function.append_block("");
    let code = Builder::at_end(exit);
    let result = returns[0]
        .operands()
        .first()
        .map(|it| code.phi(it.type_of()));
    result.map_or_else(|| code.finish(), |result| code.finish_with(result));
    for old in returns {
        result.inspect(|result| result.add_incoming(old.operand(0), old.block()));
        Builder::before(old).jump(exit);
        old.erase();
    }
}

/// Moves the module to the host's target.
pub fn adopt(module: &Module, machine: &TargetMachine) {
    module.set_target(machine);
    for function in module.functions() {
        function.set_convention(C_CONVENTION);
        for name in ["target-cpu", "target-features", "tune-cpu"] {
            function.remove_attribute(Place::Function, name);
        }
    }
    for function in symbols::definitions(module) {
        // The simulator walks frame pointers to say where a lane is.
        function.add_attribute(Place::Function, Attribute::Text("frame-pointer", "all"));
        function.add_attribute(
            Place::Function,
            Attribute::Text("disable-tail-calls", "true"),
        );
        function.add_attribute(Place::Function, Attribute::Number("uwtable", 2));
        // Only the simulator's own helpers are inlined from here on.
        function.remove_attribute(Place::Function, "alwaysinline");
        function
            .instructions()
            .into_iter()
            .for_each(adopt_instruction);
    }
    for global in module.globals() {
        // The host may copy into any variable that it can name.
        if !global.is_private() {
            global.set_constant(false);
        }
    }
}

fn adopt_instruction(instruction: Value) {
    match instruction.opcode() {
        Some(Opcode::LLVMCall) => {
            instruction.set_convention(C_CONVENTION);
            instruction.remove_attribute(Place::Function, "alwaysinline");
        }
        // Teams run on several cores, and the host treats any scope that it does not know as one
        // thread. A team stays on one core, so its own fences may remain as they are.
        Some(Opcode::LLVMFence) if !is_within_team(instruction) => instruction.set_scope(""),
        _ => {}
    }
}

/// Whether the scope of an atomic access or a fence is no wider than a team.
pub fn is_within_team(instruction: Value) -> bool {
    let scopes = [
        "singlethread",
        "block",
        "workgroup",
        "wavefront",
        "workgroup-one-as",
        "wavefront-one-as",
    ];
    scopes.iter().any(|name| instruction.has_scope(name))
}
