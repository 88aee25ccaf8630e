//! Keeps libstdc++'s range checks, such as `at()`, from giving a kernel a stack.
//!
//! A check that fails calls a variadic function, whose arguments the caller must put on its stack.
//! The device's library has the same function with its arguments in registers.

use devicertl_llvm::{Attribute, Builder, Module, Opcode, Place, Value};

use crate::ir::queries::is_gpu;
use crate::ir::remark::edit_each;

const VARIADIC: &str = "_ZSt24__throw_out_of_range_fmtPKcz";
const IN_REGISTERS: &str = "__devicertl_throw_out_of_range";
const MOST_ARGUMENTS: usize = 3;

/// Rewrites each call of `std::__throw_out_of_range_fmt`, unless the program defines that itself.
pub fn pass_in_registers(module: &Module) -> bool {
    let variadic = module.function(VARIADIC);
    let calls = variadic
        .filter(|it| is_gpu(module) && it.is_declaration())
        .map(Value::calls);
    edit_each(
        calls.unwrap_or_default(),
        "passed a failed check's values in registers",
        |call| {
            let operands = call.operands();
            let [format, values @ .., _callee] = &operands[..] else {
                return None;
            };
            let (context, word) = (module.context(), module.context().int(64));
            let is_word =
                |value: &Value| value.type_of() == word || value.type_of() == format.type_of();
            (values.len() <= MOST_ARGUMENTS && values.iter().all(is_word)).then_some(())?;

            let builder = Builder::before(call);
            let mut arguments = vec![*format];
            arguments.extend(values.iter().map(|&value| match value.type_of() == word {
                true => value,
                false => builder.convert(Opcode::LLVMPtrToInt, value, word),
            }));
            arguments.resize(1 + MOST_ARGUMENTS, word.zero());
            let signature = context
                .void()
                .function(&[format.type_of(), word, word, word]);
            let function = module.declare(IN_REGISTERS, signature);
            for flag in ["noreturn", "nounwind", "cold", "convergent"] {
                function.add_attribute(Place::Function, Attribute::Flag(flag));
            }
            builder.call(function, &arguments);
            call.erase();
            Some(())
        },
    )
}
