//! Generates target regions in C++ and Fortran, and checks each against its serial version.
//!
//! ```text
//! cargo test --test generated                                  the slice that CI runs
//! cargo test --test generated -- --seed 7 --regions 0..500     others
//! cargo test --test generated -- --arch sm_90 --bundle DIR     for a machine with no LLVM
//! ```

mod bundle;
mod generate;
mod model;
mod print;
mod program;

use std::fs;
use std::ops::Range;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use libtest_mimic::{Arguments, Trial};

use model::Language;
use program::Program;

#[derive(Parser)]
struct Options {
    #[arg(long, value_delimiter = ',', default_value = "c++,fortran")]
    language: Vec<Language>,

    #[arg(long, default_value_t = 1)]
    seed: u32,

    /// One region's number, or FIRST..END, which leaves END out
    #[arg(long, value_parser = parse_regions, default_value = "0..20")]
    regions: Range<u32>,

    /// How many regions one program holds, unless it is optimised for AMD
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    per_program: u32,

    /// The GPUs, which the programs take in turn
    #[arg(long, value_delimiter = ',', default_value = "virtual32,virtual64")]
    arch: Vec<String>,

    /// Sets of flags, which the programs of each GPU take in turn
    #[arg(long, value_delimiter = ',', default_value = "-O0,-O2")]
    flags: Vec<String>,

    /// Leave the sources and the executables in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,

    /// Build the programs into this folder, and do not run them
    #[arg(long, value_name = "DIR")]
    bundle: Option<PathBuf>,

    /// The devicertl command to test
    #[arg(long, default_value = env!("CARGO_BIN_EXE_devicertl"))]
    command: PathBuf,

    #[command(flatten)]
    harness: Arguments,
}

fn parse_regions(text: &str) -> Result<Range<u32>> {
    let regions = match text.split_once("..") {
        Some((first, end)) => first.parse()?..end.parse()?,
        None => text.parse()?..text.parse::<u32>()?.saturating_add(1),
    };
    ensure!(!regions.is_empty(), "the range holds no region");
    Ok(regions)
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let keep = options.keep.as_ref().map(path::absolute).transpose()?;
    if let Some(folder) = &keep {
        fs::create_dir_all(folder)?;
    }
    if let Some(folder) = &options.bundle {
        let is_virtual = options.arch.iter().any(|it| it.starts_with("virtual"));
        ensure!(!is_virtual, "a bundle is for a real GPU: give --arch");
        bundle::create(folder)?;
    }
    let trials = programs(&options)?.into_iter().map(|program| {
        let (keep, bundle) = (keep.clone(), options.bundle.clone());
        Trial::test(program.name(), move || {
            let scratch = tempfile::tempdir()?;
            let folder = keep.as_deref().unwrap_or(scratch.path());
            let outcome = match bundle {
                Some(bundle) => {
                    (program.build(folder)).and_then(|it| bundle::add(&bundle, &program, &it))
                }
                None => program.check(folder),
            };
            // At once, because a run that is cut short prints no summary.
            outcome.map_err(|error| {
                eprintln!("{}:\n{error:#}", program.name());
                error.to_string().lines().next().unwrap_or_default().into()
            })
        })
    });
    Ok(libtest_mimic::run(&options.harness, trials.collect()).exit_code())
}

fn programs(options: &Options) -> Result<Vec<Program>> {
    let Options {
        regions,
        arch,
        flags,
        ..
    } = options;
    let mut programs = Vec::new();
    for (turn, first) in regions
        .clone()
        .step_by(options.per_program as usize)
        .enumerate()
    {
        for &language in &options.language {
            let program = Program {
                command: path::absolute(&options.command)?,
                language,
                seed: options.seed,
                regions: first..regions.end.min(first.saturating_add(options.per_program)),
                arch: arch[turn % arch.len()].clone(),
                flags: flags[turn / arch.len() % flags.len()].clone(),
            };
            // For AMD, openmp-opt's time grows steeply with the number of kernels in a program.
            match program.is_for_amd()? && !program.flags.contains("-O0") {
                true => programs.extend(program.regions.clone().map(|it| program.part(it..it + 1))),
                false => programs.push(program),
            }
        }
    }
    Ok(programs)
}
