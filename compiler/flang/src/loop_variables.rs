//! The variables of a `loop` construct, which are `lastprivate`. flang makes them private, and
//! flang 23 does so for `simd` too.

use crate::directive::directive;
use crate::iterations::{Iterations, Level, NEST};
use crate::mlir::{Code, Context, Definitions, Op};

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
            let of = original.pointee();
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

/// flang 23 may give all threads of a `simd` construct the original of its loop's variable, as under
/// `lastprivate`. Each iteration gets its own, and the last one gives the original its final value.
/// Tells whether there was such a variable.
pub fn make_private(outermost: &mut Op, context: &Context) -> bool {
    let Some(nest) = outermost.leaf("omp.simd").and_then(|it| it.leaf(NEST)) else {
        return false;
    };
    let mut code = Code::new(context, nest);
    let (iterations, inner) = (Iterations::of(nest, &mut code), Definitions::within(nest));
    let original = |level: &Level| {
        let sets_it =
            |it: &&Op| it.is("fir.store") && inner.variable(it.operand(0)) == level.variable.value;
        let address = nest.children().find(sets_it)?.operands.get(1)?;
        // A private copy is declared again within the loop.
        inner.of(&address.value).is_none().then(|| address.clone())
    };
    let shared = iterations
        .levels
        .iter()
        .filter_map(|it| Some((it, original(it)?)));
    let shared: Vec<_> = shared.collect();
    if shared.is_empty() {
        return false;
    }
    context.remark(outermost, "made the variable of a `simd` loop private");
    for name in ["omp.wsloop", "omp.simd"] {
        for (_, original) in &shared {
            if let Some(op) = outermost.leaf_mut(name) {
                op.remove_linear(original);
            }
        }
    }
    let nest = outermost.leaf_mut(NEST).expect("it was just seen");
    let (number, one) = (iterations.number(&mut code), code.constant(1, "i64"));
    let run_so_far = code.arith("addi", &number, &one);
    let is_last = code.arith("cmpi eq,", &run_so_far, &iterations.count);
    for (level, original) in shared {
        let of = original.pointee();
        let private = code.value(format!("fir.alloca {of}"));
        nest.replace_uses(&original.value, &private);
        code.line(format!("fir.if {is_last} {{"));
        let value = level.after(&level.count, &mut code);
        let value = code.convert(&value, "i64", of);
        code.store(&value, &original.value, of);
        code.line("}");
    }
    nest.entry_mut().ops.splice(0..0, code.take());
    true
}
