//! What a run measured, as results.json holds it.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::builds::{self, is_ours, is_upstream};

/// Processor seconds to compile and link, by build and then by workload.
pub type BuildSeconds = BTreeMap<String, BTreeMap<String, f64>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    pub device: Option<String>,
    pub cases: Vec<Case>,
    pub failures: Vec<Failure>,
    pub build_seconds: BuildSeconds,
}

/// One piece of work, in each build that got as far as it.
#[derive(Serialize, Deserialize)]
pub struct Case {
    /// `GROUP/NAME`, or a bare name for a headline case.
    pub name: String,
    pub builds: BTreeMap<String, Samples>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Samples {
    pub call_us: Vec<f64>,
    /// Empty where there is no kernel timer.
    pub kernel_us: Vec<f64>,
    pub kernels: Vec<Kernel>,
    pub correct: bool,
    /// Whether every call returned the same bits; `None` if it returns nothing.
    pub same_bits: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Kernel {
    pub name: String,
    pub teams: u32,
    pub threads: u32,
    pub registers: u32,
    pub shared_bytes: u32,
    pub stack_bytes: u32,
}

/// A program that crashed or hung.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub workload: String,
    pub build: String,
    pub reason: String,
}

/// Which time is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Kernel,
    Call,
}

impl Results {
    /// Fails unless all of devicertl's programs ran, gave right results, and repeated them.
    pub fn check(&self) -> Result<()> {
        let failures = self.failures.iter().filter(|it| is_ours(&it.build));
        let mut faults: Vec<_> = failures.map(Failure::to_string).collect();
        for case in &self.cases {
            for (build, samples) in case.builds.iter().filter(|(build, _)| is_ours(build)) {
                let fault = samples.fault();
                faults.extend(fault.map(|fault| format!("{} in {build}: {fault}", case.name)));
            }
        }
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(())
    }

    /// The clocks that the run had, the headline's first.
    pub fn clocks(&self) -> &'static [Clock] {
        let mut all = self.cases.iter().flat_map(|case| case.builds.values());
        match all.any(|samples| !samples.kernel_us.is_empty()) {
            true => &[Clock::Call, Clock::Kernel],
            false => &[Clock::Call],
        }
    }

    pub fn groups(&self) -> BTreeMap<&str, Vec<&Case>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for case in &self.cases {
            let group = case.name.split_once('/').unwrap_or_default().0;
            groups.entry(group).or_default().push(case);
        }
        groups
    }
}

/// The builds that have any of `cases`, in the order of a table's columns.
pub fn builds_of<'a>(cases: &[&'a Case]) -> Vec<&'a str> {
    let names = cases.iter().flat_map(|case| case.builds.keys());
    let mut names: Vec<_> = names.map(String::as_str).collect();
    names.sort_by_key(|name| builds::order(name));
    names.dedup();
    names
}

impl Case {
    /// The median time of a build whose results were right.
    pub fn time(&self, build: &str, clock: Clock) -> Option<f64> {
        let samples = self.builds.get(build).filter(|samples| samples.correct)?;
        samples.quantile(clock, 0.5)
    }

    /// The time of upstream's faster build, among those that were right.
    pub fn upstream_time(&self, clock: Clock) -> Option<f64> {
        let builds = self.builds.keys().filter(|build| is_upstream(build));
        let times = builds.filter_map(|build| self.time(build, clock));
        times.min_by(f64::total_cmp)
    }

    pub fn speedup(&self, build: &str, clock: Clock) -> Option<f64> {
        Some(self.upstream_time(clock)? / self.time(build, clock)?)
    }
}

impl Samples {
    /// Adds a later turn.
    pub fn add(&mut self, turn: Samples) {
        let is_first = self.call_us.is_empty();
        self.correct = turn.correct && (self.correct || is_first);
        self.call_us.extend(turn.call_us);
        self.kernel_us.extend(turn.kernel_us);
        self.kernels = turn.kernels;
        // A program compares every call with the first of the case, not of the turn.
        self.same_bits = turn.same_bits;
    }

    pub fn fault(&self) -> Option<&'static str> {
        match (self.correct, self.same_bits) {
            (false, _) => Some("wrong"),
            (true, Some(false)) => Some("bits vary"),
            (true, _) => None,
        }
    }

    pub fn quantile(&self, clock: Clock, fraction: f64) -> Option<f64> {
        let mut times = match clock {
            Clock::Kernel => self.kernel_us.clone(),
            Clock::Call => self.call_us.clone(),
        };
        times.sort_by(f64::total_cmp);
        let last = times.len().checked_sub(1)?;
        Some(times[(last as f64 * fraction).round() as usize])
    }

    /// Half the distance between the quartiles, as a fraction of the median.
    pub fn spread(&self, clock: Clock) -> Option<f64> {
        let at = |fraction| self.quantile(clock, fraction);
        Some((at(0.75)? - at(0.25)?) / 2.0 / at(0.5)?)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} in {}: {}", self.workload, self.build, self.reason)
    }
}
