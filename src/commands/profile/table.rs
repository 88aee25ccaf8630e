//! The table of directives.

use std::io::Write;

use anyhow::Result;
use tabwriter::TabWriter;

use super::records::{Nanoseconds, Process};
use super::summary::{Row, size};

/// The headings of the columns, and whether each needs a real GPU.
const COLUMNS: [(&str, bool); 10] = [
    ("calls", false),
    ("launches", false),
    ("host ms", true),
    ("kernel ms", true),
    ("teams x threads", false),
    ("registers", true),
    ("occupancy", true),
    ("to device", false),
    ("to host", false),
    ("directive", false),
];

pub fn of(process: &Process, rows: &[Row]) -> Result<String> {
    let is_timed = process.is_timed();
    let mut table = TabWriter::new(Vec::new());
    let mut line = |cells: [String; COLUMNS.len()]| {
        let shown = cells.into_iter().zip(COLUMNS);
        let shown = shown.filter(|(_, (_, needs_hardware))| is_timed || !needs_hardware);
        writeln!(
            table,
            "{}",
            shown.map(|it| it.0).collect::<Vec<_>>().join("\t")
        )
    };
    line(COLUMNS.map(|(heading, _)| heading.into()))?;
    for row in rows {
        line(cells(row))?;
    }
    let mut text = String::from_utf8(table.into_inner()?)?;
    if !is_timed {
        text += "The virtual GPU gives counts, and no times.\n";
    }
    Ok(text)
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    let milliseconds = |time: Nanoseconds| (time != 0).then(|| format!("{:.3}", time as f64 / 1e6));
    let copied = |to_device| Some(row.bytes(to_device)).filter(|&it| it != 0).map(size);
    let launch = row.main_launch();
    [
        Some(row.calls.to_string()),
        launch.map(|_| row.launches.len().to_string()),
        milliseconds(row.host_time),
        milliseconds(row.kernel_time),
        launch.map(|it| format!("{} x {}", it.teams, it.threads)),
        launch.map(|it| it.registers.to_string()),
        launch
            .and_then(|it| it.occupancy())
            .map(|it| format!("{:.0}%", 100.0 * it)),
        copied(true),
        copied(false),
        Some(row.site.name()),
    ]
    .map(|cell| cell.unwrap_or_else(|| "-".into()))
}
