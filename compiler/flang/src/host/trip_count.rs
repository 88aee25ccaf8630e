//! The trip count that the host works out for a kernel's loop.

use crate::iterations::{Iterations, NEST};
use crate::mlir::{Code, Op};

/// Whether a loop of `teams` has bounds that only the device knows. If only plain statements stand
/// beside it, flang tries to count its iterations anyway, and crashes.
pub fn is_unknown(target: &Op) -> bool {
    let (known, ops) = (target.bindings("host_eval"), target.all());
    let distribute = ops.iter().find(|it| it.is("omp.distribute"));
    let nest = distribute.and_then(|it| it.leaf(NEST));
    nest.is_some_and(|nest| known.iter().all(|it| it.1 != nest.operand(0)))
}

/// Writes code that stops the program before it launches collapsed loops of 2^32 iterations or more.
/// flang counts them in the loop variables' own 32 bits, and would run only the remainder. Wider
/// arithmetic would slow every other kernel down.
pub fn check(target: &Op, code: &mut Code) {
    let bounds = target.bindings("host_eval");
    let is_narrow = |op: &&Op| op.is(NEST) && op.operands.len() > 3 && op.operands[0].of == "i32";
    let Some(mut nest) = target.all().into_iter().find(is_narrow).cloned() else {
        return;
    };
    for operand in &mut nest.operands {
        match bounds.iter().find(|it| it.1 == operand.value) {
            Some((outside, _)) => operand.value.clone_from(&outside.value),
            None => return,
        }
    }
    // The product may not fit 64 bits either.
    let iterations = Iterations::of(&nest, code);
    let count =
        iterations
            .levels
            .iter()
            .fold(code.value("arith.constant 1.0 : f64"), |product, level| {
                let count = code.convert(&level.count, "i64", "f64");
                code.value(format!("arith.mulf {product}, {count} : f64"))
            });
    let most = code.value(format!("arith.constant {}.0 : f64", u32::MAX));
    let overflows = code.value(format!("arith.cmpf ogt, {count}, {most} : f64"));

    let text = format!(
        "{}: the collapsed loops have 2^32 iterations or more. Give a loop variable kind 8\0",
        target.place()
    );
    let escaped: String = text.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    let symbol = format!("@devicertl_{}", code.context.new_name());
    code.context.define(&symbol, || {
        Op::verbatim(format!(
            "llvm.mlir.global private constant {symbol}(\"{escaped}\")"
        ))
    });
    code.line(format!("fir.if {overflows} {{"));
    let address = code.value(format!("llvm.mlir.addressof {symbol} : !llvm.ptr"));
    let text = "!fir.ref<i8>";
    let (message, no_file, no_line) = (
        code.convert(&address, "!llvm.ptr", text),
        code.value(format!("fir.zero_bits {text}")),
        code.constant(0, "i32"),
    );
    code.call(
        "@_FortranAReportFatalUserError",
        &[(&message, text), (&no_file, text), (&no_line, "i32")],
        "()",
    );
    code.line("}");
}
