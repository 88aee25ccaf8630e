//! The benchmark: `bundle` builds a folder of programs, and its `run` times them on a GPU.

mod builds;
mod bundle;
mod chart;
mod compiler;
mod program;
mod results;
mod run;
mod tables;
mod tool;
mod twins;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

use results::Results;

/// Times OpenMP workloads on devicertl, on LLVM's own device runtime ("upstream") and in CUDA.
#[derive(Parser)]
enum Action {
    /// Build a folder whose `run` script needs a GPU and its driver, but no LLVM
    Bundle(bundle::Options),
    /// Time the programs of a bundle (its `run` script calls this)
    Run(run::Options),
    /// Write the tables and the chart again from a results.json
    Report {
        /// The results of a run
        results: PathBuf,
        /// Where to write results.md and results.svg
        #[arg(long, value_name = "FOLDER", default_value = ".")]
        out: PathBuf,
    },
}

fn main() -> Result<()> {
    match Action::parse() {
        Action::Bundle(options) => bundle::create(&options),
        Action::Run(options) => {
            fs::create_dir_all(&options.out)?;
            let results = run::measure(&options)?;
            let json = serde_json::to_vec(&results)?;
            fs::write(options.out.join("results.json"), json)?;
            report(&results, &options.out)?;
            results.check()
        }
        Action::Report { results, out } => {
            let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&results)?)?);
            let context = || format!("cannot read the results in {}", results.display());
            report(&read().with_context(context)?, &out)
        }
    }
}

fn report(results: &Results, out: &Path) -> Result<()> {
    fs::create_dir_all(out)?;
    let summary = tables::summary(results);
    print!("{summary}");
    fs::write(out.join("results.md"), summary + &tables::details(results))?;
    Ok(fs::write(out.join("results.svg"), chart::draw(results))?)
}
