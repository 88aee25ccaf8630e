//! `depend` on `target update`, `target enter data` and `target exit data`, which flang 22 refuses.
//!
//! An empty undeferred task waits for the dependences, and the construct then runs at once. OpenMP
//! lets any task be undeferred, so `nowait` may be dropped, and later tasks find the data moved.

use crate::mlir::{Code, Module, Op};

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
                if CONSTRUCTS.contains(&&*op.name) && op.has("depend_kinds") {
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
    let items = construct.take_clause("depend");
    let count = items.len();
    let (values, types): (Vec<_>, Vec<_>) = items.into_iter().map(|it| (it.value, it.of)).unzip();
    let never = code.value("arith.constant false");
    code.line(format!(
        "\"omp.task\"({}, {never}) <{{depend_kinds = {kinds}, \
         operandSegmentSizes = array<i32: 0, 0, {count}, 0, 1, 0, 0, 0, 0>}}> ({{",
        values.join(", ")
    ));
    code.line("omp.terminator");
    code.line(format!("}}) : ({}, i1) -> ()", types.join(", ")));
}
