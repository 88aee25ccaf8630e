//! The totals of each directive.

use super::records::{Copy, Launch, Nanoseconds, Process, Site};

pub struct Row<'a> {
    pub site: &'a Site,
    pub calls: u64,
    /// The calls that ran the host's version of the region.
    pub calls_on_host: u64,
    /// From each call to its return.
    pub host_time: Nanoseconds,
    pub kernel_time: Nanoseconds,
    pub launches: Vec<&'a Launch>,
    pub copies: Vec<&'a Copy>,
}

impl Row<'_> {
    pub fn bytes(&self, to_device: bool) -> u64 {
        let copies = self.copies.iter().filter(|it| it.is_to_device == to_device);
        copies.map(|it| it.bytes).sum()
    }

    /// The launch that stands for the others: the longest, or else the largest.
    pub fn main_launch(&self) -> Option<&Launch> {
        let weight = |launch: &&Launch| (launch.time.map(|it| it.1), launch.teams * launch.threads);
        self.launches.iter().copied().max_by_key(weight)
    }

    /// The time that the directive takes, whether or not the host waits for it.
    pub fn time(&self) -> Nanoseconds {
        self.host_time.max(self.kernel_time)
    }
}

/// The dearest first, or without times, in the order in which the program met them.
pub fn by_site(process: &Process) -> Vec<Row<'_>> {
    let empty = |site| Row {
        site,
        calls: 0,
        calls_on_host: 0,
        host_time: 0,
        kernel_time: 0,
        launches: Vec::new(),
        copies: Vec::new(),
    };
    let mut rows: Vec<_> = process.sites.iter().map(empty).collect();
    for construct in &process.constructs {
        let row = &mut rows[construct.site];
        row.calls += 1;
        row.calls_on_host += u64::from(!construct.is_offloaded);
        row.host_time += construct.end - construct.start;
    }
    for launch in &process.launches {
        rows[launch.site].launches.push(launch);
        rows[launch.site].kernel_time += launch.time.map_or(0, |it| it.1);
    }
    for copy in &process.copies {
        rows[copy.site].copies.push(copy);
    }
    if process.is_timed() {
        rows.sort_by_key(|row| std::cmp::Reverse(row.time()));
    }
    rows
}

/// A size, in the unit that suits it.
pub fn size(bytes: u64) -> String {
    match bytes.checked_ilog(1024).unwrap_or(0).min(4) {
        0 => format!("{bytes} B"),
        power => {
            let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
            format!("{:.1} {unit}", bytes as f64 / 1024_f64.powi(power as i32))
        }
    }
}
