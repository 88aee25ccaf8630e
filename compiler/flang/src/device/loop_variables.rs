//! The variables of a `loop` construct, which are `lastprivate`. flang makes them private, and
//! flang 23 does so for `simd` too.

use crate::directive::directive;
use crate::iterations::{Iterations, NEST};
use crate::mlir::{Code, Definitions, Op};

/// Writes their last values to the originals, if flang made `op` from such a construct.
pub fn copy_out(op: &Op, after: &mut Code) {
    let text = directive(op);
    let is_simd = op.is("omp.simd")
        && text
            .trim_start_matches("target")
            .trim_start()
            .starts_with("simd");
    let Some(nest) = op
        .leaf(NEST)
        .filter(|_| !op.is_composite() && (is_simd || text.starts_with("loop")))
    else {
        return;
    };
    after.context.remark(
        op,
        "copied out the variable of a `loop` or `simd` construct",
    );
    let iterations = Iterations::of(nest, after);
    let writer = match op.is("omp.wsloop") {
        true => after.ask("omp_get_thread_num"),
        false => after.constant(0, "i64"),
    };
    let zero = after.constant(0, "i64");
    let is_writer = after.arith("cmpi eq,", &writer, &zero);
    after.line(format!("fir.if {is_writer} {{"));
    let definitions = Definitions::within(nest);
    for level in &iterations.levels {
        let sets_it = |it: &&Op| {
            it.is("fir.store") && definitions.variable(it.operand(0)) == level.variable.value
        };
        let private = nest
            .children()
            .find(sets_it)
            .map(|it| definitions.variable(it.operand(1)));
        for (original, _) in op
            .bindings("private")
            .iter()
            .filter(|it| Some(&*it.1) == private)
        {
            let of = original
                .of
                .trim_start_matches("!fir.ref<")
                .trim_end_matches('>');
            let value = level.after(&level.count, after);
            let value = after.convert(&value, "i64", of);
            if is_simd {
                after.store(&value, &original.value, of);
                continue;
            }
            // Every team writes it, whether it is the league's variable or the team's own.
            let (address, pointer) = (&original.value, &original.of);
            after.line(format!(
                "omp.atomic.write {address} = {value} : {pointer}, {of}"
            ));
        }
    }
    after.line("}");
}
