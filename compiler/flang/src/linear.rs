//! `linear`. On a GPU flang crashes on a worksharing loop's, and for a `simd` loop's it also rewrites
//! the variable's uses in other loops.

use crate::iterations::{Iterations, NEST};
use crate::mlir::{Code, Op};

/// Gives each iteration a variable of its own, and has the last one copy it out.
pub fn lower(outermost: &mut Op, before: &mut Code) {
    let mut items = Vec::new();
    for name in ["omp.wsloop", "omp.simd"] {
        let Some(op) = outermost.leaf_mut(name) else {
            continue;
        };
        op.attributes = op
            .attributes
            .split(", ")
            .filter(|&it| it == "omp.composite")
            .collect();
        _ = (op.take("linear_modifiers"), op.take("linear_var_types"));
        let variables = op.take_clause("linear");
        // flang also makes the loop's own variable private, and copies that out itself.
        let pairs = variables.into_iter().zip(op.take_clause("linear_step"));
        items.extend(pairs.filter(|(variable, _)| !op.clause("private").contains(variable)));
    }
    if items.is_empty() {
        return;
    }
    before.context.remark(
        outermost,
        "computed the `linear` variables from the iteration's number",
    );
    let is_shared = outermost.is("omp.wsloop");
    let nest = outermost.leaf_mut(NEST).expect("the caller saw it");
    let mut code = Code::new(before.context, nest);
    let iterations = Iterations::of(nest, &mut code);
    let number = iterations.number(&mut code);
    let mut copies = Vec::new();
    for (variable, step) in &items {
        if copies
            .iter()
            .any(|&(original, _, _)| original == &variable.value)
        {
            continue;
        }
        let of = variable.pointee();
        let start = before.load(&variable.value, of);
        let (start, step) = (code.convert(&start, of, "i64"), code.widen(step));
        let offset = code.arith("muli", &number, &step);
        let value = code.arith("addi", &start, &offset);
        let (value, private) = (
            code.convert(&value, "i64", of),
            code.value(format!("fir.alloca {of}")),
        );
        code.store(&value, &private, of);
        for op in nest.blocks_mut().flat_map(|it| &mut it.ops) {
            op.replace_uses(&variable.value, &private);
        }
        copies.push((&variable.value, private, of));
    }
    if is_shared {
        // Every thread reads the first values before the last iteration replaces them.
        before.line("omp.barrier");
    }
    let one = code.constant(1, "i64");
    let run_so_far = code.arith("addi", &number, &one);
    let is_last = code.arith("cmpi eq,", &run_so_far, &iterations.count);
    nest.entry_mut().ops.splice(0..0, code.take());
    nest.end_with("omp.yield", || {
        code.line(format!("fir.if {is_last} {{"));
        for (original, private, of) in &copies {
            let value = code.load(private, of);
            code.store(&value, original, of);
        }
        code.line("}");
        code.take()
    });
}
