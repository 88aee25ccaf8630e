//! Tells the launch library which of a kernel's mapped variables need no copies.
//!
//! One that the kernel never touches needs no place on the device. A reduction's variable is touched
//! so seldom that it can stay in the host's memory.

use std::collections::HashSet;

use devicertl_abi::environment::Setting;
use devicertl_abi::parameter_uses::{SUFFIX, Use};
use devicertl_llvm::Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMLoad, LLVMStore};
use devicertl_llvm::{Block, Module, Value};

use super::result_loads;
use crate::ir::environment::Environment;
use crate::ir::queries::{is_nvidia, kernels};
use crate::ir::remark::edit_each;

const GLOBAL_MEMORY: u32 = 1;

pub fn describe_kernels(module: &Module) -> bool {
    let remark = "told the launch library which variables need no copies";
    let kernels = kernels(module).into_iter().filter(|_| is_nvidia(module));
    edit_each(kernels.collect::<Vec<_>>(), remark, |kernel| {
        let uses = uses_of(module, kernel)?;
        let mut results = kernel
            .parameters()
            .into_iter()
            .zip(&uses)
            .collect::<Vec<_>>();
        results.retain(|(_, usage)| **usage == Use::RESULT);
        if results.len() > 1 {
            let mut accesses = Vec::new();
            for (parameter, _) in results {
                collect_accesses(parameter, true, &mut accesses)?;
            }
            let accesses: Vec<_> = accesses.into_iter().map(|(it, _)| it).collect();
            result_loads::start_together(module, &accesses);
        }
        let byte = module.context().int(8);
        let bytes: Vec<_> = uses.iter().map(|it| byte.constant(it.0.into())).collect();
        let contents = byte.constant_array(&bytes);
        let list = module.add_global(&(kernel.name() + SUFFIX), contents.type_of(), GLOBAL_MEMORY);
        list.set_initializer(contents);
        list.export();
        Some(())
    })
}

/// `None` if there is nothing to tell.
fn uses_of(module: &Module, kernel: Value) -> Option<Vec<Use>> {
    let reduces = Environment::of(module, kernel)?.get(Setting::ReductionRecordBytes)? != 0;
    let environment =
        devicertl_llvm::release().launch_environment_position(kernel.parameters().len());
    let classify = |(index, parameter): (usize, Value)| match index == environment {
        true if reduces => Use::RESTORED,
        true => Use::UNKNOWN,
        _ if parameter.type_of().address_space().is_none() => Use::UNKNOWN,
        _ if parameter.users().is_empty() => Use::NONE,
        _ if reduces && is_result(parameter) => Use::RESULT,
        _ => Use::UNKNOWN,
    };
    let uses: Vec<_> = kernel
        .parameters()
        .into_iter()
        .enumerate()
        .map(classify)
        .collect();
    uses.iter().any(|&it| it != Use::UNKNOWN).then_some(uses)
}

/// Whether each access through `parameter` is part of a plain update outside all loops. Only one
/// thread can make such an update without a race.
fn is_result(parameter: Value) -> bool {
    let mut accesses = Vec::new();
    if collect_accesses(parameter, true, &mut accesses).is_none() {
        return false;
    }
    let stores = accesses
        .iter()
        .filter(|(it, _)| it.opcode() == Some(LLVMStore));
    let storing: HashSet<_> = stores.map(|(it, _)| it.block()).collect();
    // A `min` or a `max` may store on one side of a branch.
    let leads_to_store = |block: Block| {
        storing.contains(&block) || block.successors().iter().any(|it| storing.contains(it))
    };
    accesses
        .iter()
        .any(|&(it, is_first)| is_first && it.opcode() == Some(LLVMLoad))
        && (accesses.iter()).all(|(it, _)| leads_to_store(it.block()) && !is_in_loop(it.block()))
}

/// Adds the loads and stores at fixed offsets from `address`, each with whether it is at the
/// variable's first byte. `None` if the address has any other use.
fn collect_accesses(
    address: Value,
    is_first: bool,
    accesses: &mut Vec<(Value, bool)>,
) -> Option<()> {
    for user in address.users() {
        match user.opcode()? {
            LLVMAddrSpaceCast => collect_accesses(user, is_first, accesses)?,
            LLVMGetElementPtr if user.operands()[1..].iter().all(|it| it.as_int().is_some()) => {
                collect_accesses(user, false, accesses)?;
            }
            LLVMStore if user.operand(0) == address => return None,
            LLVMLoad | LLVMStore if !user.is_atomic() && !user.is_volatile() => {
                accesses.push((user, is_first));
            }
            _ => return None,
        }
    }
    Some(())
}

fn is_in_loop(block: Block) -> bool {
    let (mut seen, mut next) = (HashSet::new(), block.successors());
    while let Some(reached) = next.pop() {
        if seen.insert(reached) {
            next.extend(reached.successors());
        }
    }
    seen.contains(&block)
}
