//! Cuts the runtime down to what one SPMD kernel needs, before the costly passes see it.
//!
//! openmp-opt would find the same, but only after all of the runtime's paths had been inlined.

use devicertl_abi::entry_points::parallel;
use devicertl_abi::environment::{Mode, Setting};
use devicertl_abi::symbols::FROM_THE_DRIVER;
use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMLoad, LLVMStore};
use devicertl_llvm::{Module, Value};

use super::pipeline;
use super::symbols::is_team_shared;
use crate::ir::environment::Environment;
use crate::ir::queries::calls_of;

const PROPAGATE: &str = "ipsccp<no-func-spec>,function(simplifycfg),globaldce";

/// `kernel` is alone in `module`.
pub fn runtime(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    // openmp-opt may still change the environment of any other kind of kernel.
    if environment.mode() != Some(Mode::SPMD) || may_nest(module, kernel) {
        return None;
    }
    environment.set(Setting::MayNest, 0);
    pipeline::run(kernel, PROPAGATE);
    // Dead code holds writes that keep other variables from being constant.
    while fold_constant_state(module) {
        pipeline::run(kernel, PROPAGATE);
    }
    Some(())
}

/// Whether anything but the kernel's own code can open a parallel region.
fn may_nest(module: &Module, kernel: Value) -> bool {
    let is_unknown = |function: Value| {
        let name = function.name();
        function.is_declaration()
            && !name.starts_with("llvm.")
            && !FROM_THE_DRIVER.contains(&&*name)
    };
    let regions = calls_of(module, parallel::NAME);
    regions.iter().any(|call| call.block().function() != kernel)
        || module.functions().into_iter().any(is_unknown)
}

/// Replaces each team-shared variable to which only one number is ever written by that number.
/// Before the write, its contents are undefined.
fn fold_constant_state(module: &Module) -> bool {
    let mut variables = module.globals();
    variables.retain(|&variable| is_team_shared(variable));
    let folded = variables.into_iter().filter_map(fold);
    folded.count() > 0
}

fn fold(variable: Value) -> Option<()> {
    let (mut loads, mut stores) = (Vec::new(), Vec::new());
    let mut addresses = vec![variable];
    while let Some(address) = addresses.pop() {
        for user in address.users() {
            match user.operation()? {
                LLVMAddrSpaceCast => addresses.push(user),
                LLVMLoad if !user.is_volatile() => loads.push(user),
                LLVMStore if !user.is_volatile() && user.operand(1) == address => stores.push(user),
                _ => return None,
            }
        }
    }
    let number = stores.first()?.operand(0);
    number.as_int()?;
    let is_constant = stores.iter().all(|store| store.operand(0) == number)
        && loads.iter().all(|load| load.type_of() == number.type_of());
    is_constant.then(|| {
        loads.iter().for_each(|load| load.replace_uses_with(number));
        loads.into_iter().chain(stores).for_each(Value::erase);
    })
}
