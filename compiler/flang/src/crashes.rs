//! Clauses and constructs in a target region on which flang would stop, mostly without naming a line.

use crate::linear;
use crate::mlir::{Code, Context, Module, Op};

pub fn avoid(module: &mut Module) {
    let (is_for_device, context) = (module.is_for_device(), &module.context);
    if is_for_device {
        return within(&mut module.root, true, context);
    }
    module.root.visit_mut(&mut |op| {
        let is_routine = op.is("func.func") && op.attributes.contains("omp.declare_target");
        if op.is("omp.target") || is_routine {
            within(op, false, context);
            lower_nested_linear(op, context);
        }
    });
}

fn within(region: &mut Op, is_for_device: bool, context: &Context) {
    region.visit_mut(&mut |parent| {
        Code::edit_children(parent, context, |op, before| match &*op.name {
            // No device has `cancel-var` set, so these do nothing.
            "omp.cancel" | "omp.cancellation_point" if is_for_device => {
                *op = Op::verbatim(String::new())
            }
            "omp.parallel" if is_for_device => narrow_num_threads(op, before),
            "omp.atomic.update" | "omp.atomic.capture" => strengthen_release(op),
            "omp.task" => pin_addresses(op, before),
            // `order` allows more orders, and a static schedule is reproducible as it is.
            "omp.wsloop" | "omp.distribute" => _ = (op.take("order"), op.take("order_mod")),
            _ => {}
        });
    });
}

/// The host's own lowering of `linear` breaks in a parallel region that lies within another construct.
fn lower_nested_linear(target: &mut Op, context: &Context) {
    let constructs = target.blocks_mut().flat_map(|it| &mut it.ops);
    let nested = constructs
        .flat_map(Op::blocks_mut)
        .flat_map(|it| &mut it.ops);
    for op in nested {
        op.visit_mut(&mut |parent| {
            if !parent.is("omp.distribute") && !parent.is("omp.wsloop") {
                Code::edit_children(parent, context, |op, before| {
                    if op.is("omp.wsloop") || op.is("omp.simd") {
                        linear::lower(op, before);
                    }
                });
            }
        });
    }
}

/// The load that starts a compare-and-swap loop gets the update's order, and no load may release.
fn strengthen_release(update: &mut Op) {
    let releases = |order: &str| order.ends_with(" release>") || order.ends_with(" acq_rel>");
    if update.property("memory_order").is_some_and(releases) {
        update.set("memory_order", "#omp<memoryorderkind seq_cst>");
    }
}

/// flang passes an integer of any kind where the runtime takes 32 bits.
fn narrow_num_threads(parallel: &mut Op, before: &mut Code) {
    for threads in parallel
        .clause_mut("num_threads")
        .iter_mut()
        .filter(|it| it.of != "i32")
    {
        threads.value = before.convert(&threads.value, &threads.of, "i32");
        threads.of = "i32".into();
    }
}

/// flang uses the addresses of `depend` and `detach` after it has outlined the enclosing regions, so
/// they must be computed beside the task. A copy through memory stays there.
fn pin_addresses(task: &mut Op, before: &mut Code) {
    for clause in ["depend", "detach"] {
        for item in task
            .clause_mut(clause)
            .iter_mut()
            .filter(|it| it.of.starts_with("!fir.ref"))
        {
            let (number, slot) = (before.widen(item), before.value("fir.alloca i64"));
            before.store(&number, &slot, "i64");
            let number = before.load(&slot, "i64");
            item.value = before.convert(&number, "i64", &item.of);
        }
    }
}
