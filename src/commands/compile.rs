//! `devicertl cc`, `c++` and `fc`: the compiler, with the runtime added.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::compiler::{CommandLine, Goal, Language, compile, job};

/// A compiler's command line is not clap's to parse: see [`CommandLine`].
#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Compile {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

impl Compile {
    /// Runs the subcommand for `language`.
    pub fn execute(self, language: Language) -> Result<ExitCode> {
        let line = CommandLine::parse(language, self.args)?;
        let options = line.options();
        if line.goal == Goal::Query {
            job::run(line.driver()?.args(&line.args))?;
            return Ok(ExitCode::SUCCESS);
        }
        let build = line.build(options)?;
        if line.links() {
            build.announce_fallback();
        }
        compile(&build, &line)?;
        Ok(ExitCode::SUCCESS)
    }
}
