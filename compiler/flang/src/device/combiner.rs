//! A function with which many threads at once can combine their copies into one variable.
//!
//! It is flang's combiner with an atomic update of each element, or else under a lock. It leaves alone
//! the elements that are still neutral in the copy: for an array section, flang copies the whole array,
//! and the rest of the original may not be mapped.

use std::collections::HashMap;

use devicertl_abi::symbols::REDUCTION_LOCK;

use crate::mlir::{Code, Context, Definitions, Op, Typed};

const INITIALISE: usize = 1;
const COMBINE: usize = 2;
pub const ON_DEVICE: &str = "omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to), automap = false>, llvm.linkage = #llvm.linkage<internal>";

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
    let [(alone, _), (ops, is_atomic)] = [false, true].map(|is_shared| {
        let mut code = Code::new(context, declaration);
        code.inline(&declaration.regions[COMBINE], &variables);
        let mut ops = code.take();
        let is_atomic = rewrite(&mut ops, declaration, is_shared, &mut code) == Some(true);
        (ops, is_atomic)
    });
    code.line("fir.if %is_alone {");
    code.extend(alone);
    code.line("} else {");
    if is_atomic {
        code.extend(ops);
    } else {
        let lock = format!("@{REDUCTION_LOCK}");
        context.define(&lock, || {
            Op::verbatim(format!("omp.critical.declare {lock}"))
        });
        code.line(format!("omp.critical({lock}) {{"));
        code.extend(ops);
        code.line("omp.terminator");
        code.line("}");
    }
    for line in ["}", "return", "}"] {
        code.line(line);
    }
    Op::verbatim(code.take().iter().map(Op::to_string).collect())
}

/// Rewrites the innermost loop's body, if it ends `old = *a; other = *b; ...; *a = new`. Says whether
/// the update is now atomic.
fn rewrite(ops: &mut Vec<Op>, declaration: &Op, is_shared: bool, code: &mut Code) -> Option<bool> {
    if let Some(inner) = ops.iter_mut().find(|it| it.is("fir.do_loop")) {
        return rewrite(&mut inner.entry_mut().ops, declaration, is_shared, code);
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
    let is_used = match neutral(declaration, of, code) {
        Some(neutral) => differ(&other.results, &neutral, of, code),
        None => code.value("arith.constant true"),
    };
    code.line(format!("fir.if {is_used} {{"));
    let mut is_done_atomically = true;

    if let (Some(part), [add]) = (
        of.strip_prefix("complex<")
            .map(|it| it.trim_end_matches('>')),
        steps,
    ) && is_shared
        && add.is("fir.addc")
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
    } else if is_shared
        && is_atomic(of)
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
        code.extend(
            [&ops[first]]
                .into_iter()
                .chain(&ops[first + 2..=end])
                .cloned(),
        );
        is_done_atomically = false;
    }
    code.line("}");
    ops.splice(first..=end, code.take());
    Some(is_done_atomically)
}

/// Writes the value with which the declaration fills a copy's elements, which have the type `of`.
fn neutral(declaration: &Op, of: &str, code: &mut Code) -> Option<String> {
    let initialiser = &declaration.regions[INITIALISE].first()?.ops;
    let mut ops = initialiser.iter().flat_map(Op::all);
    let store = ops.find(|it| it.is("fir.store") && it.operands[0].of == of)?;
    let definitions = Definitions::within(declaration);
    let (mut steps, mut next) = (vec![definitions.of(store.operand(0))?.clone()], 0);
    while let Some(step) = steps.get(next).cloned() {
        for operand in &step.operands {
            steps.push(definitions.of(&operand.value)?.clone());
        }
        next += 1;
    }
    let mut names = HashMap::new();
    steps
        .chunks(1)
        .rev()
        .for_each(|step| code.copy(step, &mut names));
    names.remove(store.operand(0))
}

fn differ(a: &str, b: &str, of: &str, code: &mut Code) -> String {
    if of.starts_with("complex") {
        code.value(format!("fir.cmpc \"une\", {a}, {b} : {of}"))
    } else if of.starts_with(['f', 'b']) {
        code.value(format!("arith.cmpf une, {a}, {b} : {of}"))
    } else {
        let [a, b] = [a, b].map(|it| code.convert(it, of, "i128"));
        code.value(format!("arith.cmpi ne, {a}, {b} : i128"))
    }
}

fn is_atomic(of: &str) -> bool {
    ["i8", "i16", "i32", "i64", "f32", "f64"].contains(&of) || of.starts_with("!fir.logical")
}

/// An update that would change nothing is left out, since few threads have a new maximum.
/// The accesses order nothing: a barrier or the kernel's end follows.
fn update(address: &str, of: &str, code: &mut Code, combine: impl Fn(&str, &mut Code) -> String) {
    let seen = code.value(format!("fir.alloca {of}"));
    code.line(format!(
        "omp.atomic.read {seen} = {address} : !fir.ref<{of}>, !fir.ref<{of}>, {of}"
    ));
    let seen = code.load(&seen, of);
    let combined = combine(&seen, code);
    let changes = differ(&seen, &combined, of, code);
    let old = code.new_value();
    code.line(format!("fir.if {changes} {{"));
    code.line(format!("omp.atomic.update {address} : !fir.ref<{of}> {{"));
    code.line(format!("^bb0({old}: {of}):"));
    let new = combine(&old, code);
    code.line(format!("omp.yield({new} : {of})"));
    code.line("}");
    code.line("}");
}
