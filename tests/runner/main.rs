//! Builds and runs the self-checking programs in `tests/programs`.
//!
//! ```text
//! cargo test --test programs [FILTER]                        on the virtual GPUs
//! cargo test --test programs -- --arch native                on this machine's GPU
//! cargo test --test programs -- --arch sm_90 --bundle DIR    for a machine with no LLVM
//! DIR/run [FILTER] [--sanitizer memcheck]                    on that machine
//! ```

mod bundle;
mod case;
mod program;
#[path = "../tools/mod.rs"]
mod tools;
mod variant;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use devicertl_toolchain::{Arch, Vendor};
use libtest_mimic::{Arguments, Trial};

use case::Conditions;
use program::Program;
use variant::Variant;

#[derive(Parser)]
struct Options {
    /// The GPUs to test, one after another
    #[arg(long, value_delimiter = ',', default_value = "virtual32,virtual64")]
    arch: Vec<String>,

    /// Build the programs into this folder, and do not run them
    #[arg(long, value_name = "DIR")]
    bundle: Option<PathBuf>,

    /// Run the programs of a bundle
    #[arg(long, hide = true, conflicts_with_all = ["arch", "bundle"])]
    from_bundle: Option<PathBuf>,

    #[command(flatten)]
    conditions: Conditions,

    #[command(flatten)]
    harness: Arguments,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let trials = match &options.from_bundle {
        Some(folder) => prebuilt(folder, &options.conditions)?,
        None => from_source(&options)?,
    };
    Ok(libtest_mimic::run(&options.harness, trials).exit_code())
}

fn from_source(options: &Options) -> Result<Vec<Trial>> {
    let programs = Program::all()?;
    if let Some(folder) = &options.bundle {
        bundle::create(folder)?;
    }
    let mut trials = Vec::new();
    let archs = options.arch.iter().map(|name| Arch::parse_list(name));
    for arch in archs.collect::<Result<Vec<_>, _>>()?.concat() {
        for program in &programs {
            for variant in Variant::all(&arch, program) {
                let (program, conditions) = (program.clone(), options.conditions.clone());
                let folder = options.bundle.clone();
                let is_ignored = arch.vendor() == Vendor::Amd && !program.builds_for_amd;
                let trial = trial(variant.name(&program), move || {
                    let scratch = tempfile::tempdir()?;
                    let case = variant.build(&program, scratch.path())?;
                    match folder {
                        Some(folder) => bundle::add(&folder, case),
                        None => case.run(&conditions),
                    }
                });
                trials.push(trial.with_ignored_flag(is_ignored));
            }
        }
    }
    Ok(trials)
}

fn prebuilt(folder: &Path, conditions: &Conditions) -> Result<Vec<Trial>> {
    let trials = bundle::cases(folder)?.into_iter().map(|case| {
        let conditions = conditions.clone();
        trial(case.name.clone(), move || case.run(&conditions))
    });
    Ok(trials.collect())
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name.clone(), move || {
        // At once, because a run that is cut short prints no summary.
        test().map_err(|error| {
            eprintln!("{name}: {error:#}");
            error.to_string().lines().next().unwrap_or_default().into()
        })
    })
}
