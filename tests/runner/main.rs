//! Builds and runs the self-checking programs in `tests/programs`.
//!
//! ```text
//! cargo test --test programs [FILTER]                        on the virtual GPUs
//! cargo test --test programs -- --full [FILTER]              the same, built in every way
//! cargo test --test programs -- --arch native                on this machine's GPU
//! cargo test --test programs -- --arch sm_90 --bundle DIR    for a machine with no LLVM
//! DIR/run [FILTER] [--sanitizer memcheck]                    on that machine
//! ```

mod build;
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
use devicertl_toolchain::{Arch, Llvm, Release};
use libtest_mimic::{Arguments, Trial};

use case::Conditions;
use program::Program;
use variant::Variant;

#[derive(Parser)]
struct Options {
    /// The GPUs to test, one after another
    #[arg(long, value_delimiter = ',', default_value = "virtual32,virtual64")]
    arch: Vec<String>,

    /// Build by every route, at -O0, -O2 and -O2 -g, and not only a few of these for each program
    #[arg(long)]
    full: bool,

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
    let bundle = options.bundle.as_deref().map(bundle::create).transpose()?;
    let (release, mut trials) = (Llvm::find()?.release(), Vec::new());
    let archs = options.arch.iter().map(|name| Arch::parse_list(name));
    for arch in archs.collect::<Result<Vec<_>, _>>()?.concat() {
        for program in &programs {
            for variant in Variant::all(&arch, program, options.full) {
                let (program, conditions) = (program.clone(), options.conditions.clone());
                let bundle = bundle.clone();
                if program.needs.llvm_23 && release < Release::Llvm23 {
                    let skipped =
                        Trial::test(variant.name(&program), || Err("it needs LLVM 23".into()));
                    trials.push(skipped.with_kind("needs LLVM 23").with_ignored_flag(true));
                    continue;
                }
                trials.push(trial(variant.name(&program), move || {
                    let scratch = tempfile::tempdir()?;
                    let folder = bundle.as_deref().unwrap_or(scratch.path());
                    match build::build(&variant, &program, folder)? {
                        Some(case) if bundle.is_some() => bundle::add(case),
                        Some(case) => case.run(&conditions),
                        None => Ok(()),
                    }
                }));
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
