//! Lets the workers of a generic kernel end, where no code opens a parallel region. LLVM 22 needs it.
//!
//! If the kernel calls a function that openmp-opt cannot see into, its workers still wait for work.
//! The only thing ever handed to them is then the order to end. openmp-opt drops that store, and the
//! workers run into code that it takes to be unreachable.

use devicertl_abi::entry_points::{NEXT_REGION, parallel};
use devicertl_abi::environment::Mode;
use devicertl_llvm::{Module, Opcode, Value};

use crate::ir::environment::Environment;
use crate::ir::queries::{calls_of, kernels};
use crate::ir::remark::edit_each;

pub fn hide_their_work(module: &Module) -> bool {
    let is_generic = |kernel| {
        Environment::of(module, kernel)?
            .mode()
            .map(|it| it == Mode::GENERIC)
    };
    if !calls_of(module, parallel::NAME).is_empty()
        || !kernels(module)
            .into_iter()
            .any(|it| is_generic(it) == Some(true))
    {
        return false;
    }
    let code = module.function(NEXT_REGION).map(Value::instructions);
    let first_load = code
        .into_iter()
        .flatten()
        .find(|it| it.opcode() == Some(Opcode::LLVMLoad));
    let remark = "kept openmp-opt from dropping the workers' order to end";
    edit_each(first_load, remark, |load| {
        let address = load.operand(0);
        let work = if address.is_constant_expression() {
            address.operand(0)
        } else {
            address
        };
        (work.is_global_variable() && module.keep(work)).then_some(())
    })
}
