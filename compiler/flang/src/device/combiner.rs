//! A function with which many threads at once can combine their copies into one variable.
//!
//! It is flang's combiner with an atomic update of each element, or else under a lock.

use std::collections::HashMap;

use crate::mlir::{Code, Context, Op, Typed};

const COMBINE: usize = 2;
const ON_DEVICE: &str = "omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to), automap = false>, llvm.linkage = #llvm.linkage<internal>";
const LOCK: &str = "@devicertl_reduction";

/// Combines `private` into `original`, which all teams share if `spans_teams`.
pub fn call(declaration: &Op, original: &Typed, private: &str, spans_teams: bool, code: &mut Code) {
    let symbol = format!("{}_combine", declaration.symbol().unwrap_or_default());
    let context = code.context;
    context.define(&symbol, || {
        function(&symbol, declaration, &original.of, context)
    });
    // A thread that is alone may have the original on its stack, where NVIDIA allows no atomics.
    let is_alone = match spans_teams {
        true => code.value("arith.constant false"),
        false => {
            let (threads, one) = (code.ask("omp_get_num_threads"), code.constant(1, "i64"));
            code.arith("cmpi eq,", &threads, &one)
        }
    };
    let of = &*original.of;
    code.call(
        &symbol,
        &[(&original.value, of), (private, of), (&is_alone, "i1")],
        "()",
    );
}

fn function(symbol: &str, declaration: &Op, of: &str, context: &Context) -> Op {
    let mut code = Code::new(context, declaration);
    let variables = ["%original", "%private"];
    code.line(format!("func.func private {symbol}(%original: {of}, %private: {of}, %is_alone: i1) attributes {{{ON_DEVICE}}} {{"));
    code.line("fir.if %is_alone {");
    code.inline(&declaration.regions[COMBINE], &variables);
    code.line("} else {");
    let mut shared = Code::new(context, declaration);
    shared.inline(&declaration.regions[COMBINE], &variables);
    let mut ops = shared.take();
    if make_atomic(&mut ops, &mut shared).is_some() {
        code.extend(ops);
    } else {
        context.define(LOCK, || {
            Op::verbatim(format!("omp.critical.declare {LOCK}"))
        });
        code.line(format!("omp.critical({LOCK}) {{"));
        code.extend(ops);
        code.line("omp.terminator");
        code.line("}");
    }
    for line in ["}", "return", "}"] {
        code.line(line);
    }
    Op::verbatim(code.take().iter().map(Op::to_string).collect())
}

/// Rewrites the innermost loop's body, if it ends `old = *a; other = *b; ...; *a = new`.
fn make_atomic(ops: &mut Vec<Op>, code: &mut Code) -> Option<()> {
    if let Some(inner) = ops.iter_mut().find(|it| it.is("fir.do_loop")) {
        return make_atomic(&mut inner.entry_mut().ops, code);
    }
    let end = ops.iter().position(|it| it.is("fir.store"))?;
    let (address, Typed { value: new, of }) = (ops[end].operand(1), &ops[end].operands[0]);
    let first = ops
        .iter()
        .position(|it| it.is("fir.load") && it.operand(0) == address)?;
    let other = ops.get(first + 1).filter(|it| it.is("fir.load"))?;
    let (old, steps) = (&ops[first].results, ops.get(first + 2..end)?);
    let reference = &ops[end].operands[1].of;
    let address = code.convert(address, reference, &format!("!fir.ref<{of}>"));
    code.extend([other.clone()]);

    if let (Some(part), [add]) = (
        of.strip_prefix("complex<")
            .map(|it| it.trim_end_matches('>')),
        steps,
    ) && add.is("fir.addc")
        && is_atomic(part)
    {
        for index in 0..2 {
            let parts = code.convert(
                &address,
                &format!("!fir.ref<{of}>"),
                &format!("!fir.ref<!fir.array<2x{part}>>"),
            );
            let position = code.constant(index, "index");
            let address = code.value(format!("fir.coordinate_of {parts}, {position} : (!fir.ref<!fir.array<2x{part}>>, index) -> !fir.ref<{part}>"));
            let amount = code.value(format!(
                "fir.extract_value {}, [{index} : index] : ({of}) -> {part}",
                other.results
            ));
            update(&address, part, code, |old, code| {
                code.value(format!("arith.addf {old}, {amount} : {part}"))
            });
        }
    } else if is_atomic(of)
        && steps
            .iter()
            .all(|it| it.name.starts_with("arith.") || it.is("fir.convert"))
    {
        update(&address, of, code, |value, code| {
            let mut names = HashMap::from([(old.clone(), value.to_owned())]);
            code.copy(steps, &mut names);
            names[new].clone()
        });
    } else {
        code.take();
        return None;
    }
    ops.splice(first..=end, code.take());
    Some(())
}

fn is_atomic(of: &str) -> bool {
    ["i8", "i16", "i32", "i64", "f32", "f64"].contains(&of) || of.starts_with("!fir.logical")
}

/// An update that would change nothing is left out: most elements of a histogram's copy are zero, and
/// few threads have a new maximum. The accesses order nothing: a barrier or the kernel's end follows.
fn update(address: &str, of: &str, code: &mut Code, combine: impl Fn(&str, &mut Code) -> String) {
    let seen = code.value(format!("fir.alloca {of}"));
    code.line(format!(
        "omp.atomic.read {seen} = {address} : !fir.ref<{of}>, !fir.ref<{of}>, {of}"
    ));
    let seen = code.load(&seen, of);
    let combined = combine(&seen, code);
    let changes = if of.starts_with('f') {
        code.value(format!("arith.cmpf une, {seen}, {combined} : {of}"))
    } else {
        let [seen, combined] = [seen, combined].map(|it| code.convert(&it, of, "i64"));
        code.arith("cmpi ne,", &seen, &combined)
    };
    let old = code.new_value();
    code.line(format!("fir.if {changes} {{"));
    code.line(format!("omp.atomic.update {address} : !fir.ref<{of}> {{"));
    code.line(format!("^bb0({old}: {of}):"));
    let new = combine(&old, code);
    code.line(format!("omp.yield({new} : {of})"));
    code.line("}");
    code.line("}");
}
