//! Which kernels can run on copies of the functions that they call.

use std::collections::HashSet;

use devicertl_abi::entry_points::PREFIX;
use devicertl_llvm::{Module, Value};

use crate::ir::environment::Environment;
use crate::ir::remark::missed;

/// In instructions. Optimising more than this again for each kernel would cost more than it saves.
const MOST_SHARED_CODE: usize = 5000;

/// `None` if `kernel` must stay in the program.
///
/// A pointer to a function can pass from one kernel to another, which would then run the wrong copy,
/// on team state that nobody has set up. The runtime calls only what the same launch gave it.
pub fn check(module: &Module, kernel: Value) -> Option<()> {
    Environment::of(module, kernel).filter(|_| kernel.users().is_empty())?;
    let stays = || {
        missed(
            kernel,
            "kept the kernel in the program: it has function pointers",
        )
    };
    let mut shared_code = 0;
    let (mut seen, mut waiting) = (HashSet::from([kernel]), vec![kernel]);
    while let Some(next) = waiting.pop() {
        let users = match next.is_function() {
            true if is_entry_point(next) => continue,
            true => next.instructions(),
            false => vec![next],
        };
        let is_shared =
            |user: &Value| user.opcode().is_some() && !seen.contains(&user.block().function());
        if next.is_function() && !next.is_declaration() && next.users().iter().any(is_shared) {
            shared_code += users.len();
        }
        for user in users {
            let callee = user.callee();
            if callee.is_some_and(|it| !it.is_function() && it.assembly_text().is_none()) {
                return stays();
            }
            let operands = user.operands().into_iter();
            for named in operands.filter(|it| it.is_constant_value()) {
                if named.is_function() && !callee.is_some_and(|it| may_name(it, user, named)) {
                    return stays();
                }
                waiting.extend(seen.insert(named).then_some(named));
            }
        }
    }
    match shared_code > MOST_SHARED_CODE {
        true => missed(
            kernel,
            "kept the kernel in the program: it shares much code with others",
        ),
        false => Some(()),
    }
}

/// Whether `call` only calls `function`, or hands it to the runtime.
fn may_name(callee: Value, call: Value, function: Value) -> bool {
    is_entry_point(callee) || !call.arguments().contains(&function)
}

fn is_entry_point(function: Value) -> bool {
    function.name().starts_with(PREFIX)
}
