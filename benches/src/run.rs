//! Times a bundle. All builds of a workload are alive at once and take turns on the GPU, so that
//! drift in its clocks or temperature falls on each of them alike.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use crate::builds::CUDA;
use crate::program::Program;
use crate::results::{Case, Failure, Results, Samples};
use crate::tool::{entries, stem};
use crate::{bundle, twins};

#[derive(Args)]
pub struct Options {
    /// The bundle's folder
    #[arg(long, value_name = "FOLDER")]
    bundle: PathBuf,
    /// Where to write results.json, results.md and results.svg
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub out: PathBuf,
    /// Run only these workloads
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    only: Vec<String>,
    /// Turns that each build gets at each case; a turn takes up to nine samples
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    turns: u32,
    /// Seconds after which a silent program is killed
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
}

pub fn measure(options: &Options) -> Result<Results> {
    let bundle = path::absolute(&options.bundle)?;
    if bundle.join("twins").exists() {
        twins::build_missing(&bundle, "native")?;
    }
    let mut workloads = BTreeMap::<_, Vec<_>>::new();
    for build in entries(&bundle.join("programs"))? {
        for program in entries(&build)? {
            workloads.entry(stem(&program)).or_default().push(program);
        }
    }
    // A twin alone has nothing to be compared with.
    workloads.retain(|_, programs| programs.iter().any(|it| build_of(it) != CUDA));
    for name in &options.only {
        let found = workloads.contains_key(name);
        ensure!(found, "the bundle has no workload {name}");
    }
    workloads.retain(|name, _| options.only.is_empty() || options.only.contains(name));
    ensure!(!workloads.is_empty(), "the bundle has no programs");

    let mut results = Results {
        device: device_name(),
        build_seconds: bundle::build_seconds(&bundle)?,
        ..Results::default()
    };
    let patience = Duration::from_secs(options.timeout);
    for (name, executables) in workloads {
        eprintln!("timing {name}");
        let mut workload = Workload {
            name,
            programs: Vec::new(),
            failures: &mut results.failures,
        };
        for executable in executables {
            let program = Program::start(&executable, &bundle.join("lib"), patience)?;
            workload.programs.push((build_of(&executable), program));
        }
        workload.measure(options.turns, &mut results.cases);
    }
    Ok(results)
}

fn build_of(executable: &Path) -> String {
    let folder = executable.parent().and_then(Path::file_name);
    folder.unwrap_or_default().to_string_lossy().into()
}

fn device_name() -> Option<String> {
    let query = ["--query-gpu=name", "--format=csv,noheader"];
    let output = Command::new("nvidia-smi").args(query).output().ok()?;
    let names = String::from_utf8(output.stdout).ok()?;
    let first = names.lines().next().filter(|_| output.status.success());
    first.map(String::from)
}

/// The builds of one workload that are still running.
struct Workload<'a> {
    name: String,
    programs: Vec<(String, Program)>,
    failures: &'a mut Vec<Failure>,
}

impl Workload<'_> {
    /// A twin may have only the first of a workload's cases, but no build has them in another order.
    fn measure(&mut self, turns: u32, cases: &mut Vec<Case>) {
        loop {
            let mut name = None;
            self.each(|_, program| {
                let Some(next) = program.next_case()? else {
                    return Ok(false);
                };
                let agreed = name.get_or_insert_with(|| next.clone());
                ensure!(*agreed == next, "it is at {next}, and others at {agreed}");
                Ok(true)
            });
            let Some(name) = name else { return };
            let mut builds = BTreeMap::<_, Samples>::new();
            for _ in 0..turns {
                self.each(|build, program| {
                    let samples = program.take_turn()?;
                    builds.entry(build.to_owned()).or_default().add(samples);
                    Ok(true)
                });
            }
            cases.push(Case { name, builds });
            self.programs.iter_mut().for_each(|(_, it)| it.end_case());
        }
    }

    /// Takes a step with each program. One that fails, or for which the step gives false, is dropped.
    fn each(&mut self, mut step: impl FnMut(&str, &mut Program) -> Result<bool>) {
        self.programs.retain_mut(|(build, program)| {
            step(build, program).unwrap_or_else(|error| {
                let failure = Failure {
                    workload: self.name.clone(),
                    build: build.clone(),
                    reason: error.to_string(),
                };
                eprintln!("{failure}");
                self.failures.push(failure);
                false
            })
        });
    }
}
