//! `depend` on `target update`, `target enter data` and `target exit data`, which flang 22 refuses.
//!
//! An empty undeferred task waits for the dependences, and the construct then runs at once. OpenMP
//! lets any task be undeferred, so `nowait` may be dropped, and later tasks find the data moved.

use crate::mlir::{Code, Definitions, Module, Op};

const CONSTRUCTS: [&str; 3] = [
    "omp.target_update",
    "omp.target_enter_data",
    "omp.target_exit_data",
];

pub fn wait_in_a_task(module: &mut Module) {
    let context = &module.context;
    module.root.visit_mut(&mut |parent| {
        for block in parent.blocks_mut() {
            for mut op in std::mem::take(&mut block.ops) {
                if CONSTRUCTS.contains(&&*op.name)
                    && op.has("depend_kinds")
                    && op.clause("+iterated_depend").is_empty()
                {
                    context.remark(
                        &op,
                        "waited for the dependences of a data construct in a task",
                    );
                    let mut code = Code::new(context, &op);
                    wait(&mut op, &mut code);
                    block.ops.extend(code.take());
                }
                block.ops.push(op);
            }
        }
    });
}

fn wait(construct: &mut Op, code: &mut Code) {
    let kinds = construct.take("depend_kinds").unwrap_or_default();
    construct.take("nowait");
    let sizes = construct.sizes_of_waiting_task();
    let items = construct.take_clause("depend");
    let (values, types): (Vec<_>, Vec<_>) = items.into_iter().map(|it| (it.value, it.of)).unzip();
    let never = unknown_false(code);
    code.line(format!(
        "\"omp.task\"({}, {never}) <{{depend_kinds = {kinds}, \
         operandSegmentSizes = {sizes}}}> ({{",
        values.join(", ")
    ));
    code.line("omp.terminator");
    code.line(format!("}}) : ({}, i1) -> ()", types.join(", ")));
}

/// If it knows that a task's `if` is false, flang 23 lets the task wait for its dependences, but not
/// the thread that made it.
pub fn keep_undeferred(module: &mut Module) {
    let (context, definitions) = (&module.context, Definitions::within(&module.root));
    module.root.visit_mut(&mut |parent| {
        Code::edit_children(parent, context, |op, before| {
            let is_false = |condition: &str| {
                let value = definitions
                    .of(condition)
                    .and_then(|it| it.property("value"));
                value == Some("false")
            };
            if op.is("omp.task") && op.has("depend_kinds") {
                for condition in op
                    .clause_mut("if")
                    .iter_mut()
                    .filter(|it| is_false(&it.value))
                {
                    condition.value = unknown_false(before);
                }
            }
        });
    });
}

fn unknown_false(code: &mut Code) -> String {
    let (thread, zero) = (code.ask("omp_get_thread_num"), code.constant(0, "i64"));
    code.arith("cmpi slt,", &thread, &zero)
}
