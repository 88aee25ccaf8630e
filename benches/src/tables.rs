//! The results as Markdown tables, aligned so that they also read well in a terminal.

use std::collections::BTreeMap;

use crate::builds::{self, CC, CUDA, UPSTREAM, UPSTREAM_LTO, is_ours, uses_lto};
use crate::results::{Case, Clock, Kernel, Results, Samples, builds_of};

type Row = Vec<String>;

/// Each of devicertl's builds against upstream's better one, and against CUDA.
pub fn summary(results: &Results) -> String {
    let clocks = results.clocks().iter();
    let sections: Vec<_> = clocks.map(|&clock| comparison(results, clock)).collect();
    let mut text = sections.join("\n");
    for failure in &results.failures {
        text += &format!("\nFailed: {failure}\n");
    }
    text
}

fn comparison(results: &Results, clock: Clock) -> String {
    let device = results.device.as_deref().unwrap_or("this GPU");
    let mut text = format!(
        "# {} on {device}\n\nMedian µs, and the speed-up over upstream's faster right build.\n",
        title(clock)
    );
    for cases in results.groups().values() {
        let mut ours = builds_of(cases);
        ours.retain(|build| is_ours(build));
        let mut header = vec!["case", UPSTREAM];
        header.extend(&ours);
        header.extend(["CUDA", "of CUDA's speed"]);
        let rows = cases.iter().map(|case| summary_row(case, &ours, clock));
        text += &table(&header, rows.collect());
    }
    text
}

fn summary_row(case: &Case, ours: &[&str], clock: Clock) -> Row {
    let upstream_ran = case.builds.keys().any(|build| builds::is_upstream(build));
    let upstream = case.upstream_time(clock).map(figure);
    let upstream = upstream.or(upstream_ran.then(|| "wrong".into()));
    let mut row = vec![case.name.clone(), upstream.unwrap_or_default()];
    row.extend(ours.iter().map(|build| {
        let speedup = case.speedup(build, clock);
        let speedup = speedup.map(|ratio| format!(" ({}×)", figure(ratio)));
        cell(case, build, |it| {
            median(it, clock) + &speedup.unwrap_or_default()
        })
    }));
    row.push(cell(case, CUDA, |samples| median(samples, clock)));
    // Where there is no `devicertl cc` build, as for Rust kernels, the only build stands for it.
    let contender = if ours.contains(&CC) {
        CC
    } else {
        ours.first().unwrap_or(&CC)
    };
    let times = case.time(CUDA, clock).zip(case.time(contender, clock));
    let share = times.map(|(cuda, ours)| format!("{:.0}%", 100.0 * cuda / ours));
    row.push(share.unwrap_or_default());
    row
}

/// Every build's times with their spread, its kernels' resources, and the time to build it.
pub fn details(results: &Results) -> String {
    let cases: Vec<_> = results.groups().into_values().flatten().collect();
    let builds = builds_of(&cases);
    let header = [&["case"], &builds[..]].concat();
    let section = |heading: &str, describe: &dyn Fn(&Samples) -> String| {
        let row = |case: &&Case| {
            let cells = builds.iter().map(|build| cell(case, build, describe));
            [case.name.clone()].into_iter().chain(cells).collect()
        };
        format!("\n# {heading}\n") + &table(&header, cases.iter().map(row).collect())
    };
    let times = |clock| {
        let heading = format!("{}: median µs ± half the interquartile range", title(clock));
        section(&heading, &|samples| {
            let spread = samples.spread(clock);
            let spread = spread.map(|spread| format!(" ± {:.1}%", 100.0 * spread));
            median(samples, clock) + &spread.unwrap_or_default()
        })
    };
    let mut text = times(Clock::Call);
    if results.clocks().contains(&Clock::Kernel) {
        text += &times(Clock::Kernel);
        let heading = "Kernels: teams×threads, registers/shared bytes/stack bytes";
        text += &section(heading, &|samples| {
            let kernels: Vec<_> = samples.kernels.iter().map(resources).collect();
            kernels.join("; ")
        });
    }
    text + &build_times(results)
}

fn resources(kernel: &Kernel) -> String {
    format!(
        "{}×{}, {}/{}/{}",
        kernel.teams, kernel.threads, kernel.registers, kernel.shared_bytes, kernel.stack_bytes
    )
}

fn build_times(results: &Results) -> String {
    let row = |(build, ours): (&String, &BTreeMap<String, f64>)| {
        let peer = if uses_lto(build) {
            UPSTREAM_LTO
        } else {
            UPSTREAM
        };
        // Another release's builds have a label, which its upstream shares.
        let labelled = build
            .split_once('+')
            .map(|(_, label)| format!("{peer}+{label}"));
        let peer = labelled
            .filter(|it| results.build_seconds.contains_key(it))
            .unwrap_or(peer.into());
        let theirs = results
            .build_seconds
            .get(&peer)
            .filter(|_| is_ours(build))?;
        // flang has no LTO with upstream's runtime, so only what both builds have is counted.
        let both = || {
            ours.iter()
                .filter_map(|(name, ours)| Some((ours, theirs.get(name)?)))
        };
        both().next()?;
        let (ours, theirs): (f64, f64) = (both().map(|it| it.0).sum(), both().map(|it| it.1).sum());
        let ratio = format!("{:.0}%", 100.0 * ours / theirs);
        Some(vec![
            build.clone(),
            figure(ours),
            peer,
            figure(theirs),
            ratio,
        ])
    };
    let rows = results.build_seconds.iter().filter_map(row).collect();
    let header = ["build", "seconds", "against", "seconds", "ratio"];
    "\n# Processor time to compile and link all workloads\n".to_owned() + &table(&header, rows)
}

pub fn title(clock: Clock) -> &'static str {
    match clock {
        Clock::Kernel => "Kernel time",
        Clock::Call => "Whole-call time",
    }
}

/// The time of a wrong result means nothing, so it is not shown.
fn cell(case: &Case, build: &str, describe: impl FnOnce(&Samples) -> String) -> String {
    match case.builds.get(build).map(|it| (it, it.fault())) {
        None => String::new(),
        Some((samples, None)) => describe(samples),
        Some((samples, Some(fault))) if samples.correct => {
            format!("{}, {fault}", describe(samples))
        }
        Some((_, Some(fault))) => fault.into(),
    }
}

fn median(samples: &Samples, clock: Clock) -> String {
    let median = samples.quantile(clock, 0.5);
    median.map(figure).unwrap_or_default()
}

/// At least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 10.0) + usize::from(value < 100.0);
    format!("{value:.decimals$}")
}

fn table(header: &[&str], mut rows: Vec<Row>) -> String {
    rows.insert(0, header.iter().map(|&name| name.into()).collect());
    let width = |column: usize| {
        rows.iter()
            .map(|row: &Row| row[column].chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..header.len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let mut text = String::from("\n");
    for row in rows {
        for (cell, width) in row.iter().zip(&widths) {
            text += &format!("| {cell:width$} ");
        }
        text += "|\n";
    }
    text
}
