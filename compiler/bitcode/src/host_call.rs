//! Keeps the RPC client out of programs that never call the host.
//!
//! libomptarget polls during every kernel of an image that has the client's symbol, and a linker
//! takes an archive's member whole. So the client and its one user get a member of their own.

use devicertl_llvm::{Linkage, Module, Value};

use crate::Error;
use crate::finish::redeclare;

const SYMBOLS: [&str; 4] = [
    "__llvm_omp_host_call",
    devicertl_abi::symbols::RPC_CLIENT,
    "__devicertl_once_rpc_client",
    devicertl_abi::symbol!(rpc_release),
];

/// Takes calls to the host out of a `runtime` that does not print through the client.
pub(crate) fn split_off(runtime: &Module) -> Result<Module, Error> {
    let member = runtime.clone();
    let moves = |symbol: &Value| SYMBOLS.contains(&symbol.name().as_str());
    definitions(runtime)
        .filter(moves)
        .for_each(Value::make_private);
    for symbol in definitions(&member).filter(|symbol| !moves(symbol)) {
        if symbol.is_function() {
            symbol.make_private();
        } else if symbol.linkage() == Linkage::LLVMExternalLinkage {
            // The rest of the runtime has this state.
            let space = symbol.type_of().address_space().unwrap_or_default();
            redeclare(&member, symbol, symbol.value_type(), space);
        }
    }
    runtime.run_passes("globaldce", None)?;
    member.run_passes("globaldce", None)?;
    Ok(member)
}

fn definitions(module: &Module) -> impl Iterator<Item = Value> {
    let symbols = module.functions().into_iter().chain(module.globals());
    symbols.filter(|symbol| !symbol.is_declaration())
}
