//! `sections`, for which flang writes invalid IR for AMD. It becomes a loop over the sections.

use crate::iterations::NEST;
use crate::mlir::{Block, Code, Op, Typed};

pub fn turn_into_loop(op: &mut Op, before: &mut Code) {
    let shared: Vec<_> = op
        .entry()
        .arguments
        .iter()
        .map(|it| it.value.clone())
        .collect();
    let mut sections = std::mem::take(&mut op.entry_mut().ops);
    sections.retain(|it| it.is("omp.section"));
    let number = |value| Typed {
        value,
        of: "i32".into(),
    };
    let [one, count] = [1, sections.len() as i64].map(|it| number(before.constant(it, "i32")));

    let mut code = Code::new(before.context, op);
    let (chosen, nobody) = (code.new_value(), code.constant(-1, "i32"));
    let thread = code.call("@omp_get_thread_num", &[], "i32");
    for (index, mut section) in (1..).zip(sections) {
        // Each section repeats the arguments of the whole construct.
        for (own, shared) in std::mem::take(&mut section.entry_mut().arguments)
            .iter()
            .zip(&shared)
        {
            section.replace_uses(&own.value, shared);
        }
        // `masked` can hold the section's blocks as they are.
        let index = code.constant(index, "i32");
        let is_chosen = code.value(format!("arith.cmpi eq, {chosen}, {index} : i32"));
        section.operands = vec![number(code.value(format!(
            "arith.select {is_chosen}, {thread}, {nobody} : i32"
        )))];
        section.name = "omp.masked".into();
        code.extend([section]);
    }
    code.line("omp.yield");

    let body = Block {
        label: "^bb0".into(),
        arguments: vec![number(chosen)],
        ops: code.take(),
    };
    let nest = Op {
        name: NEST.into(),
        operands: vec![one.clone(), count, one],
        properties: vec![("loop_inclusive".into(), String::new())],
        regions: vec![vec![body]],
        result_types: "()".into(),
        location: op.location.clone(),
        ..Op::default()
    };
    op.entry_mut().ops = vec![nest];
    op.rename("omp.wsloop");
}
