//! The subcommands, one in each file.

mod check;
mod compile;
mod devices;
mod doctor;
mod flags;
mod inspect;
mod install;
mod new;
mod profile;
mod run;
mod rust_library;
mod setup;

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use devicertl_abi::Release;

use crate::compiler::Language;
use crate::options::BuildOptions;

fn examples() -> String {
    let release = Release::DEFAULT;
    format!(
        "\
Examples:
  devicertl run app.c                               build and run, on a GPU or the virtual GPU
  devicertl cc --arch sm_90,gfx90a -O2 app.c        one program for NVIDIA and AMD
  make CC='devicertl cc --arch sm_90'               an existing project
  clang-{release} $(devicertl flags --arch sm_90) app.c    an unmodified clang
  devicertl doctor                                  what is missing, and the fix"
    )
}

/// Build and run OpenMP offload programs on a GPU device runtime written in Rust.
#[derive(Parser)]
#[command(name = "devicertl", version, after_help = examples())]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a program and run it: on a GPU if there is one, else on the virtual GPU
    Run(run::Run),
    /// Run a program on the virtual GPU, and report its races, bad accesses and stale mappings
    #[command(after_help = check::DETAILS)]
    Check(check::Check),
    /// Compile and link C: clang with OpenMP offloading and this runtime
    Cc(compile::Compile),
    /// Compile and link C++: clang++ with OpenMP offloading and this runtime
    #[command(name = "c++")]
    Cxx(compile::Compile),
    /// Compile and link Fortran: flang with OpenMP offloading and this runtime
    Fc(compile::Compile),
    /// Make a Cargo project with a Rust kernel
    New(new::New),
    /// Compile a Rust crate to a library that target regions can call
    Rust(rust_library::RustLibrary),
    /// List the GPUs here, and the virtual ones
    Devices(devices::Devices),
    /// Show a program's GPU images, kernels and runtime, and whether it can run here
    Inspect(inspect::Inspect),
    /// Run a program, and show the time, launches and copies of each target region
    Profile(profile::Profile),
    /// Print the flags that make an unmodified clang use this runtime
    Flags(flags::Flags),
    /// Write the runtime's libraries to a folder, with packages for CMake and pkg-config
    Install(install::Install),
    /// Check the compiler, the tools and the driver, and say how to fix what is missing
    #[command(after_help = doctor::DETAILS)]
    Doctor,
    /// Install what doctor finds missing, on Debian or Ubuntu (uses apt, and sudo if need be)
    Setup(setup::Setup),
    /// Print a script that completes devicertl's arguments in a shell
    #[command(after_help = "Example:\n  source <(devicertl completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the subcommand that the process's arguments name.
pub fn execute() -> anyhow::Result<ExitCode> {
    match Cli::parse().command {
        Command::Run(run) => run.execute(),
        Command::Check(check) => check.execute(),
        Command::Cc(compiler) => compiler.execute(Language::C),
        Command::Cxx(compiler) => compiler.execute(Language::Cxx),
        Command::Fc(compiler) => compiler.execute(Language::Fortran),
        Command::New(project) => project.execute(),
        Command::Rust(library) => library.execute(),
        Command::Devices(devices) => devices.execute(),
        Command::Inspect(inspect) => inspect.execute(),
        Command::Profile(profile) => profile.execute(),
        Command::Flags(flags) => flags.execute(),
        Command::Install(install) => install.execute(),
        Command::Doctor => doctor::execute(),
        Command::Setup(setup) => setup.execute(),
        Command::Completions { shell } => {
            std::io::stdout().write_all(&completions(shell))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut command = Cli::command();
    for compiler in ["cc", "c++", "fc"] {
        command = command.mut_subcommand(compiler, BuildOptions::augment_args);
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "devicertl", &mut script);
    script
}
