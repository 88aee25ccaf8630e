//! `schedule`, `dist_schedule` and `ordered`, which flang drops.
//!
//! flang's own loop always gives one iteration to each thread in turn. It is cut down to exactly one
//! iteration for each thread, so it still makes the private copies and reduces. That iteration runs
//! the thread's share of the user's loop:
//!
//! ```text
//! for each of the team's chunks
//!     for each of the thread's chunks within it     (static: computed; others: from the runtime)
//!         for each iteration in that: the body
//! ```

use devicertl_abi::entry_points::dispatch;
use devicertl_abi::schedule::{
    DYNAMIC, GUIDED, MONOTONIC, ORDERED, RUNTIME, STATIC, STATIC_CHUNKED,
};

use crate::iterations::{Iterations, NEST};
use crate::mlir::{Code, Definitions, Op, Typed};
use crate::outcome::Error;

const LOOP: &str = "omp.wsloop";
const DISTRIBUTE: &str = "omp.distribute";

/// The threads of a team, or the teams of the grid, as one of them sees the others.
struct Group {
    rank: String,
    size: String,
    chunk: Option<String>,
}

/// A loop that is being written, over the chunks `start..end` of some range.
struct Chunks {
    start: String,
    end: String,
    /// The branch to the next chunk.
    next: String,
}

pub fn lower(
    outermost: &mut Op,
    definitions: &Definitions,
    before: &mut Code,
) -> Result<(), Error> {
    let kind = outermost.leaf(LOOP).map_or(STATIC, kind_of);
    let has_dist_schedule = outermost.has("dist_schedule_static");
    if !has_dist_schedule && is_met_by_default(outermost, kind, definitions) {
        return Ok(());
    }
    before
        .context
        .remark(outermost, "applied the loop's schedule");
    let mut teams = Group::of(
        outermost.leaf_mut(DISTRIBUTE),
        ["omp_get_team_num", "omp_get_num_teams"],
        before,
    );
    let threads = Group::of(
        outermost.leaf_mut(LOOP),
        ["omp_get_thread_num", "omp_get_num_threads"],
        before,
    );
    let is_distributed = outermost.is(DISTRIBUTE);
    let nest = outermost.leaf_mut(NEST).expect("the caller saw it");
    if nest.has("tile_sizes") {
        return nest.refuse("flang cannot schedule a tiled loop on a GPU. Remove `tile`, or `schedule`, `dist_schedule` and `ordered`");
    }

    let mut code = Code::new(before.context, nest);
    let iterations = Iterations::of(nest, &mut code);
    let (zero, one) = (code.constant(0, "i64"), code.constant(1, "i64"));
    let [done, again] = [(); 2].map(|()| format!("^{}", code.context.new_name()));
    if is_distributed && !has_dist_schedule && kind == STATIC_CHUNKED {
        // One chunk for each thread, so that neighbours work on neighbouring memory.
        teams.chunk = threads
            .chunk
            .as_ref()
            .map(|it| code.arith("muli", it, &threads.size));
    }
    let of_team = teams.chunks(
        &zero,
        &iterations.count,
        &format!("cf.br {done}"),
        &mut code,
    );
    let of_thread = match kind {
        STATIC | STATIC_CHUNKED => {
            threads.chunks(&of_team.start, &of_team.end, &of_team.next, &mut code)
        }
        _ => dispatched(
            kind,
            threads.chunk.as_ref().unwrap_or(&one),
            &of_team,
            &mut code,
        ),
    };
    let each = strided(
        &of_thread.start,
        &of_thread.end,
        &one,
        &one,
        &of_thread.next,
        &mut code,
    );
    iterations.define_variables(&each.start, &mut code);
    let beginning = code.take();
    nest.entry_mut().ops.splice(0..0, beginning);

    for end in nest.regions[0]
        .iter_mut()
        .filter_map(|it| it.ops.last_mut())
    {
        if end.is("omp.yield") {
            *end = Op::verbatim(format!("cf.br {again}"));
        }
    }
    for line in [
        format!("{again}:"),
        each.next,
        format!("{done}:"),
        "omp.yield".into(),
    ] {
        code.line(line);
    }
    nest.regions[0]
        .last_mut()
        .expect("it has a body")
        .ops
        .extend(code.take());

    let (one, everyone) = (
        before.constant(1, "i64"),
        before.arith("muli", &teams.size, &threads.size),
    );
    let wide = |value: &String| Typed {
        value: value.clone(),
        of: "i64".into(),
    };
    nest.operands = vec![wide(&one), wide(&everyone), wide(&one)];
    nest.entry_mut().arguments = vec![wide(&code.new_value())];
    nest.take("collapse_num_loops");
    Ok(())
}

/// The runtime's number for a worksharing loop's schedule.
fn kind_of(op: &Op) -> i32 {
    let has = |key, word| {
        op.property(key)
            .is_some_and(|it| it.ends_with(&format!(" {word}>")))
    };
    let named = [
        ("dynamic", DYNAMIC),
        ("guided", GUIDED),
        ("runtime", RUNTIME),
    ];
    let kind = match named.iter().find(|it| has("schedule_kind", it.0)) {
        Some(&(_, kind)) => kind,
        None if op.clause("chunk").is_empty() => STATIC,
        None => STATIC_CHUNKED,
    };
    match op.has("ordered") {
        // Only one thread could work at a time on blocks that must be run in order.
        true if !has("schedule_kind", "static") && kind == STATIC => STATIC_CHUNKED + ORDERED,
        true => kind + ORDERED,
        false if kind >= DYNAMIC && has("schedule_mod", "monotonic") => kind | MONOTONIC,
        false => kind,
    }
}

/// Whether single iterations in turn are what the clauses ask for, or allow.
fn is_met_by_default(outermost: &Op, kind: i32, definitions: &Definitions) -> bool {
    let Some(op) = outermost.leaf(LOOP) else {
        return true;
    };
    let names_static = op
        .property("schedule_kind")
        .is_some_and(|it| it.ends_with(" static>"));
    match kind {
        // A team's default chunk has one iteration for each thread.
        STATIC => !names_static || outermost.is(DISTRIBUTE),
        STATIC_CHUNKED => definitions.constant(&op.clause("chunk")[0].value) == Some(1),
        _ => false,
    }
}

impl Group {
    /// The group that `construct` divides its loop among, which loses its schedule. Without the
    /// construct the group has one member.
    fn of(construct: Option<&mut Op>, routines: [&str; 2], code: &mut Code) -> Self {
        let Some(op) = construct else {
            let [rank, size] = [0, 1].map(|it| code.constant(it, "i64"));
            return Self {
                rank,
                size,
                chunk: None,
            };
        };
        // `ordered` stays, because MLIR allows an ordered region only within it.
        for key in [
            "schedule_kind",
            "schedule_mod",
            "schedule_simd",
            "dist_schedule_static",
        ] {
            op.take(key);
        }
        let [rank, size] = routines.map(|it| code.ask(it));
        let chunk = op.take_clause("chunk").first().map(|chunk| {
            // A chunk that is not positive is the program's mistake, and must not make it hang.
            let (chunk, one) = (code.widen(chunk), code.constant(1, "i64"));
            code.arith("maxsi", &chunk, &one)
        });
        Self { rank, size, chunk }
    }

    /// Opens a loop over this member's chunks of `start..end`. Without a chunk size each has one.
    fn chunks(&self, start: &str, end: &str, leave: &str, code: &mut Code) -> Chunks {
        let length = code.arith("subi", end, start);
        let Some(chunk) = &self.chunk else {
            // The first members get one iteration more than the rest.
            let [least, left_over] =
                ["divui", "remui"].map(|it| code.arith(it, &length, &self.size));
            let one = code.constant(1, "i64");
            let next_rank = code.arith("addi", &self.rank, &one);
            let [first, beyond] = [&self.rank, &next_rank].map(|rank| {
                let (even, extra) = (
                    code.arith("muli", rank, &least),
                    code.arith("minsi", rank, &left_over),
                );
                let offset = code.arith("addi", &even, &extra);
                code.arith("addi", start, &offset)
            });
            return strided(&first, &beyond, &length, &length, leave, code);
        };
        // The limit keeps the products below from overflowing.
        let chunk = code.arith("minsi", chunk, &length);
        let offset = code.arith("muli", &self.rank, &chunk);
        let first = code.arith("addi", start, &offset);
        let stride = code.arith("muli", &self.size, &chunk);
        strided(&first, end, &chunk, &stride, leave, code)
    }
}

/// Opens a loop over chunks that begin at `first`, `first + stride` and so on, up to `end`.
fn strided(
    first: &str,
    end: &str,
    chunk: &str,
    stride: &str,
    leave: &str,
    code: &mut Code,
) -> Chunks {
    let (test, start) = (format!("^{}", code.context.new_name()), code.new_value());
    code.line(format!("cf.br {test}({first} : i64)"));
    code.line(format!("{test}({start}: i64):"));
    let has_more = code.arith("cmpi slt,", &start, end);
    go_on_if(&has_more, leave, code);
    let beyond = code.arith("addi", &start, chunk);
    let following = code.arith("addi", &start, stride);
    Chunks {
        end: code.arith("minsi", &beyond, end),
        start,
        next: format!("cf.br {test}({following} : i64)"),
    }
}

/// Opens a loop over the chunks of `range` that the runtime hands to this thread.
fn dispatched(kind: i32, chunk: &str, range: &Chunks, code: &mut Code) -> Chunks {
    let nowhere = code.value("llvm.mlir.zero : !llvm.ptr");
    let thread = code.call(
        &format!("@{}", dispatch::THREAD),
        &[(&nowhere, "!llvm.ptr")],
        "i32",
    );
    let caller = [(&*nowhere, "!llvm.ptr"), (&*thread, "i32")];
    let (kind, one) = (code.constant(kind.into(), "i32"), code.constant(1, "i64"));
    let last = code.arith("subi", &range.end, &one);
    let bounds = [
        (&*kind, "i32"),
        (&range.start, "i64"),
        (&last, "i64"),
        (&one, "i64"),
        (chunk, "i64"),
    ];
    code.call(
        &format!("@{}8", dispatch::INIT),
        &[&caller[..], &bounds].concat(),
        "()",
    );

    // The runtime's answers: whether the chunk is the last, its first and last iterations, its step.
    let answers = [(); 4].map(|()| code.value("fir.alloca i64"));
    let ask = format!("^{}", code.context.new_name());
    code.line(format!("cf.br {ask}"));
    code.line(format!("{ask}:"));
    let places = answers.each_ref().map(|it| (&**it, "!fir.ref<i64>"));
    let more = code.call(
        &format!("@{}8", dispatch::NEXT),
        &[&caller[..], &places].concat(),
        "i32",
    );
    let has_more = code.value(format!("arith.trunci {more} : i32 to i1"));
    go_on_if(&has_more, &range.next, code);
    let [start, last] = [1, 2].map(|it| code.load(&answers[it], "i64"));
    Chunks {
        start,
        end: code.arith("addi", &last, &one),
        next: format!("cf.br {ask}"),
    }
}

fn go_on_if(condition: &str, otherwise: &str, code: &mut Code) {
    let [then, leave] = [(); 2].map(|()| format!("^{}", code.context.new_name()));
    code.line(format!("cf.cond_br {condition}, {then}, {leave}"));
    code.line(format!("{leave}:"));
    code.line(otherwise);
    code.line(format!("{then}:"));
}
