//! Refuses kernels that need more team-shared memory than a real GPU has.

use std::collections::{HashMap, HashSet};

use devicertl_llvm::{Module, Value};
use devicertl_virtual_abi::Model;

use crate::{Error, shared};

/// For each of `kernels`, the bytes of the team-shared variables that it is sure to reach.
pub fn shared_bytes(module: &Module, kernels: &[Value], model: Model) -> Result<Vec<u64>, Error> {
    let mut totals: HashMap<Value, u64> = HashMap::new();
    for variable in shared::variables(module) {
        for function in reaching(variable) {
            *totals.entry(function).or_default() += module.size_of(variable.value_type());
        }
    }
    let limit = model.max_static_shared_bytes().into();
    let check = |kernel: &Value| match totals.get(kernel).copied().unwrap_or(0) {
        bytes if bytes > limit => Err(Error::SharedMemory {
            kernel: kernel.name(),
            bytes,
            model,
        }),
        bytes => Ok(bytes),
    };
    kernels.iter().map(check).collect()
}

/// The functions that name `variable`, or name a function that does, and so on.
fn reaching(variable: Value) -> HashSet<Value> {
    let (mut found, mut pending) = (HashSet::new(), vec![variable]);
    while let Some(value) = pending.pop() {
        for user in value.users() {
            if user.is_constant_expression() {
                pending.push(user);
            } else if user.opcode().is_some() && found.insert(user.block().function()) {
                pending.push(user.block().function());
            }
        }
    }
    found
}
