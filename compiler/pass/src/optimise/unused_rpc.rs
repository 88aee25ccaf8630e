//! Spares a program that cannot print the host thread that would wait for its text.

use devicertl_abi::symbols::RPC_CLIENT;
use devicertl_llvm::{Module, Value};

use crate::ir::queries::kernels;
use crate::ir::remark::edit_each;

/// libomptarget polls during every kernel of an image that has this symbol. The linker must take a
/// symbol that the host can see as used, so no optimisation removes it.
pub fn remove_client(module: &Module) -> bool {
    let client = module.global(RPC_CLIENT);
    let Some(client) = client.filter(|&client| !is_used(client)) else {
        return false;
    };
    client.replace_uses_with(client.type_of().undef());
    client.erase();
    let remark = "the program cannot print, so no host thread polls for its text";
    edit_each(kernels(module).pop(), remark, |_| Some(()));
    true
}

/// Casts of an address outlive the code that used them.
fn is_used(constant: Value) -> bool {
    let mut users = constant.users().into_iter();
    users.any(|user| !user.is_constant_expression() || is_used(user))
}
