//! Spares a program that cannot print the host thread that would wait for its text.

use devicertl_llvm::{Module, Value, llvm};

/// libomptarget polls during every kernel of an image that has this symbol. The linker must take a
/// symbol that the host can see as used, so no optimisation removes it.
pub fn remove_client(module: &Module) -> bool {
    let client = module.global("__llvm_rpc_client");
    let Some(client) = client.filter(|&client| !is_used(client)) else {
        return false;
    };
    client.replace_uses_with(client.type_of().undef());
    client.erase();
    true
}

/// Casts of an address outlive the code that used them.
fn is_used(constant: Value) -> bool {
    let is_expression = |user: Value| !llvm!(core::LLVMIsAConstantExpr(user.0)).is_null();
    let mut users = constant.users().into_iter();
    users.any(|user| !is_expression(user) || is_used(user))
}
