//! The report of a kernel that hung or crashed.

use std::fmt::{self, Write};

use devicertl_virtual_abi::Op;

use crate::error::Error;
use crate::fault::{Fault, FaultKind, Stop};
use crate::reports::finding::Finding;
use crate::reports::source::Source;
use crate::scheduler::team::Team;
use crate::state::launch::Launch;
use crate::state::shape::coordinate;

/// The most groups of threads that a report lists.
const MAX_GROUPS: usize = 6;

/// The error that reports `stop`, with where the threads of `team` stand.
pub fn fault(launch: &Launch, team: &Team, stop: Stop) -> Error {
    if launch.image.checked.is_some() {
        let kind = stop.problem.kind;
        return Error::Fault(Box::new(Fault::found(kind, &finding(launch, team, stop))));
    }
    let mut report = stop.problem.text.clone();
    // Writing to a string cannot fail.
    _ = describe(&mut report, launch, team, &stop);
    Error::Fault(Box::new(Fault::new(stop.problem.kind, &report)))
}

/// The same as a report of `devicertl check`.
fn finding(launch: &Launch, team: &Team, stop: Stop) -> Finding {
    let (source, kind) = (Source::new(launch.image), stop.problem.kind);
    let calls = source.calls(&team.lanes[stop.thread]);
    if let Some(finding) = stop.problem.finding {
        return Finding { calls, ..*finding };
    }
    let mut finding = Finding::new(kind.code(), "", format!("{kind}: {}", stop.problem.text));
    let who = format!("thread {} of team {}", stop.thread, team.number);
    finding = finding.label(calls.first().map(|(_, site)| site), who);
    if matches!(kind, FaultKind::Deadlock | FaultKind::DivergentBarrier) {
        for (state, threads) in groups(launch, team).iter().take(MAX_GROUPS) {
            let place = source
                .calls(&team.lanes[threads[0]])
                .into_iter()
                .next()
                .filter(|_| *state != ENDED);
            let place = place
                .map(|(_, site)| format!(", at {site}"))
                .unwrap_or_default();
            finding
                .notes
                .push(format!("{}: {state}{place}", list(threads)));
        }
    }
    let help = match kind {
        FaultKind::DivergentBarrier => {
            "move the barrier to where every thread of the team reaches it"
        }
        FaultKind::Unmapped => "map what the pointer points to, as in `map(p[0:n])`",
        FaultKind::Misaligned => "copy the bytes with `memcpy`, or align the data",
        _ => "",
    };
    Finding { calls, ..finding }.help(help)
}

fn describe(out: &mut String, launch: &Launch, team: &Team, stop: &Stop) -> fmt::Result {
    let source = Source::new(launch.image);
    write!(out, "\n  kernel {} on {}", launch.kernel, launch.model)?;
    write!(
        out,
        "\n  team {}",
        position(team.number, launch.shape.teams)
    )?;
    write!(
        out,
        ", thread {}",
        position(stop.thread as u64, launch.shape.threads)
    )?;
    source.write_calls(out, &team.lanes[stop.thread])?;

    if !matches!(
        stop.problem.kind,
        FaultKind::Deadlock | FaultKind::DivergentBarrier
    ) {
        return write_seed(out, launch);
    }
    let groups = groups(launch, team);
    for (state, threads) in groups.iter().take(MAX_GROUPS) {
        write!(out, "\n  {}: {state}", list(threads))?;
        if *state != ENDED && !threads.contains(&stop.thread) {
            source.write_calls(out, &team.lanes[threads[0]])?;
        }
    }
    if groups.len() > MAX_GROUPS {
        write!(
            out,
            "\n  and threads at {} more places",
            groups.len() - MAX_GROUPS
        )?;
    }
    write_seed(out, launch)
}

fn write_seed(out: &mut String, launch: &Launch) -> fmt::Result {
    match launch.device.settings.seed {
        Some(seed) => write!(
            out,
            "\n  seed {seed} (repeat this run with DEVICERTL_SEED={seed})"
        ),
        None => write!(
            out,
            "\n  no seed (for a run that repeats, set DEVICERTL_SEED=1 or use --seed 1)"
        ),
    }
}

/// Such as `3 of 128`, or `(3, 1, 0) of 8x8x1`.
fn position(index: u64, sizes: [u32; 3]) -> String {
    let [x, y, z] = [0, 1, 2].map(|axis| coordinate(index, sizes, axis));
    match sizes {
        [count, 1, 1] => format!("{x} of {count}"),
        [width, height, depth] => format!("({x}, {y}, {z}) of {width}x{height}x{depth}"),
    }
}

const ENDED: &str = "ended";

/// The team's threads, grouped by what they are doing and where.
fn groups(launch: &Launch, team: &Team) -> Vec<(&'static str, Vec<usize>)> {
    let mut groups: Vec<(_, Vec<usize>)> = Vec::new();
    for warp in &team.warps {
        for (index, thread) in warp.threads.clone().enumerate() {
            let (lane, is_in) = (&team.lanes[thread], |mask: u64| mask >> index & 1 != 0);
            let state = match lane.op {
                _ if !is_in(warp.live) => ENDED,
                _ if lane.recurrence.has_recurred => "spinning",
                _ if is_in(warp.at_barrier) => "waiting at a barrier",
                _ if is_in(warp.ready) => "running",
                _ if launch.model.is_lockstep() => {
                    "masked off until the rest of the wavefront catches up"
                }
                Op::ActiveMask => "running",
                _ => "waiting for other lanes of the warp",
            };
            let same = groups.iter_mut().find(|(other, threads)| {
                *other == state
                    && (state == ENDED || lane.is_at_the_place_of(&team.lanes[threads[0]]))
            });
            match same {
                Some((_, threads)) => threads.push(thread),
                None => groups.push((state, vec![thread])),
            }
        }
    }
    groups
}

/// Such as `threads 0-4, 7`.
fn list(threads: &[usize]) -> String {
    const MAX_RUNS: usize = 8;
    let runs = threads.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut runs: Vec<_> = runs.collect();
    if runs.len() > MAX_RUNS {
        runs.splice(MAX_RUNS.., ["...".into()]);
    }
    format!(
        "thread{} {}",
        if threads.len() == 1 { "" } else { "s" },
        runs.join(", ")
    )
}
