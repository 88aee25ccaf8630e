//! The timeline, in the Trace Event format that Perfetto opens.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::records::{Nanoseconds, Process, Site};

/// The trace's number for the host. Each GPU follows as a process of its own, with a thread for each stream.
const HOST: u32 = 1;

pub fn of(process: &Process) -> Result<Vec<u8>> {
    let names: Vec<_> = process.sites.iter().map(Site::name).collect();
    let starts = process.constructs.iter().map(|it| it.start);
    let origin = starts
        .chain(process.copies.iter().map(|it| it.start))
        .min()
        .unwrap_or(0);
    let slice = |name: &str,
                 (pid, tid): (u32, u32),
                 start: Nanoseconds,
                 length: Nanoseconds,
                 args| {
        let (ts, dur) = (
            start.saturating_sub(origin) as f64 / 1e3,
            length as f64 / 1e3,
        );
        json!({"ph": "X", "name": name, "pid": pid, "tid": tid, "ts": ts, "dur": dur, "args": args})
    };
    let label = |what, (pid, tid): (u32, u32), name: String| json!({"ph": "M", "name": what, "pid": pid, "tid": tid, "args": {"name": name}});

    let mut file = b"{\"traceEvents\": [\n".to_vec();
    serde_json::to_writer(&mut file, &label("process_name", (HOST, 0), "host".into()))?;
    let mut add = |event: Value| {
        file.extend(b",\n");
        serde_json::to_writer(&mut file, &event)
    };
    for it in &process.constructs {
        let args = json!({"offloaded": it.is_offloaded});
        add(slice(
            &names[it.site],
            (HOST, it.thread),
            it.start,
            it.end - it.start,
            args,
        ))?;
    }
    for it in &process.copies {
        let name = if it.is_to_device {
            "copy to device"
        } else {
            "copy to host"
        };
        let args = json!({"bytes": it.bytes, "variable": it.variable});
        add(slice(
            name,
            (HOST, it.thread),
            it.start,
            it.end - it.start,
            args,
        ))?;
    }
    let mut streams = BTreeMap::new();
    for it in &process.launches {
        let Some((start, length)) = it.time else {
            continue;
        };
        let next = streams.len() as u32 + 1;
        let track = (
            HOST + 1 + it.device,
            *streams.entry((it.device, it.stream)).or_insert(next),
        );
        if track.1 == next {
            add(label("process_name", track, format!("GPU {}", it.device)))?;
            add(label("thread_name", track, format!("stream {next}")))?;
        }
        let args = json!({"teams": it.teams, "threads": it.threads, "registers": it.registers});
        add(slice(&names[it.site], track, start, length, args))?;
    }
    file.extend(b"\n]}\n");
    Ok(file)
}
