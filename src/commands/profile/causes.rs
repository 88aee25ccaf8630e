//! The usual reasons why offloading is slow, each with its fix.

use std::collections::BTreeMap;

use super::records::{Launch, Process};
use super::summary::{Row, size};

/// A directive with a smaller share of the time is not worth a note.
const LEAST_SHARE: f64 = 0.02;
/// Smaller copies travel with the launch.
const LEAST_ARRAY_BYTES: u64 = 1025;
const LEAST_REPEATS: u64 = 3;
/// Starting a kernel and waiting for it take about this long.
const SHORT_KERNEL_NANOSECONDS: u64 = 10_000;
const MANY_LAUNCHES: usize = 100;
const LOW_OCCUPANCY: f64 = 0.3;
const LARGE_STACK_BYTES: u64 = 512;

pub fn of(process: &Process, rows: &[Row]) -> String {
    let total: u64 = rows.iter().map(Row::time).sum();
    let mut text = String::new();
    for row in rows {
        let matters = !process.is_timed() || row.time() as f64 >= LEAST_SHARE * total as f64;
        let mut causes = Vec::from_iter(ran_on_host(row));
        if matters {
            causes.extend(repeated_copies(row));
            causes.extend(
                row.main_launch()
                    .and_then(|launch| slow_kernel(row, launch)),
            );
        }
        for cause in causes {
            text += &format!("- {}: {cause}\n", row.site.name());
        }
    }
    match text.is_empty() {
        true => text,
        false => format!("\nLikely causes of slowness:\n{text}"),
    }
}

fn ran_on_host(row: &Row) -> Option<String> {
    (row.calls_on_host != 0).then(|| {
        format!(
            "it ran on the host in {} of {} calls. `devicertl inspect` says whether the program has \
             code for this GPU.",
            row.calls_on_host, row.calls
        )
    })
}

fn repeated_copies(row: &Row) -> Vec<String> {
    // Moving the data is what an update is for.
    if row.site.kind == "update" {
        return Vec::new();
    }
    let mut arrays = BTreeMap::<_, (u64, u64, _)>::new();
    for copy in row.copies.iter().filter(|it| it.bytes >= LEAST_ARRAY_BYTES) {
        let array = arrays.entry((copy.address, copy.bytes));
        let (to, from, _) = array.or_insert((0, 0, &copy.variable));
        *if copy.is_to_device { to } else { from } += 1;
    }
    let describe = |((_, bytes), (to, from, name)): (_, (u64, u64, &Option<String>))| {
        let times = to.max(from);
        (times >= LEAST_REPEATS && 2 * times >= row.calls).then(|| {
            let name = name
                .as_ref()
                .map_or("the same array".into(), |it| format!("`{it}`"));
            let way = match (to, from) {
                (_, 0) => "to the device",
                (0, _) => "back",
                _ => "to the device and back",
            };
            format!(
                "{name} ({}) is copied {way} in {times} of {} calls. Keep it there with a \
                 `target data` around the loop.",
                size(bytes),
                row.calls
            )
        })
    };
    arrays.into_iter().filter_map(describe).collect()
}

fn slow_kernel(row: &Row, launch: &Launch) -> Option<String> {
    let Launch {
        teams,
        threads,
        multiprocessors,
        registers,
        stack_bytes,
        ..
    } = *launch;
    let occupancy = launch.occupancy()?;
    let mean = row.kernel_time / row.launches.len() as u64;
    if mean < SHORT_KERNEL_NANOSECONDS {
        return (row.launches.len() >= MANY_LAUNCHES && row.host_time > row.kernel_time).then(|| {
            format!(
                "its {} kernels take {:.1} µs each, less than starting them does. Join loops into \
                 one region, or chain the regions with `nowait` and `depend`.",
                row.launches.len(),
                mean as f64 / 1e3
            )
        });
    }
    if teams < multiprocessors / 2 {
        return Some(format!(
            "{teams} x {threads} threads leave most of the GPU's {multiprocessors} multiprocessors \
             idle. Use `teams distribute parallel for`, add `collapse`, or drop `num_teams`."
        ));
    }
    if occupancy < LOW_OCCUPANCY {
        return Some(format!(
            "{registers} registers a thread, or its team-shared memory, limit occupancy to {:.0}%. \
             Split the loop's body, or try another `thread_limit`.",
            100.0 * occupancy
        ));
    }
    (stack_bytes >= LARGE_STACK_BYTES).then(|| {
        format!(
            "each thread keeps {} in slow local memory. Make its private arrays smaller, or index \
             them with constants.",
            size(stack_bytes)
        )
    })
}
