//! `devicertl profile`: run a program, and say where its offloading spends the time.
//!
//! The launch library in the program writes the records, and this command makes sense of them.

mod causes;
mod records;
mod summary;
mod table;
mod trace;

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::build::scratch_folder;
use crate::compiler::Failed;
use crate::store::write_file;
use records::Process;

const EXAMPLES: &str = "\
It prints a table, and writes NAME.txt and NAME.json, a trace for https://ui.perfetto.dev.
Each MPI rank writes NAME.RANK.txt and NAME.RANK.json. Build with -g to see files and variables.

Examples:
  devicertl profile -- ./app input.dat
  mpirun -n 4 devicertl profile -o run1 -- ./app";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Profile {
    /// The start of the output files' names
    #[arg(short, long, value_name = "NAME", default_value = "devicertl-profile")]
    output: PathBuf,

    /// A program that devicertl has linked, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

impl Profile {
    pub fn execute(self) -> Result<ExitCode> {
        // A long run should not end by finding that it has nowhere to write.
        let folder = self.output.parent().filter(|it| *it != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        tempfile::tempfile_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;

        let (scratch, program) = (scratch_folder()?, self.command[0].display());
        let mut child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .env("DEVICERTL_PROFILE", std::path::absolute(scratch.path())?)
            .spawn()
            .with_context(|| format!("cannot start {program}"))?;
        // SAFETY: no handler is installed. Ctrl-C stops only the program, whose records are still read.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
        let status = child.wait()?;

        let mut processes = Vec::new();
        for file in fs::read_dir(scratch.path())? {
            processes.push(Process::read(&file?.path())?);
        }
        if processes.is_empty() && status.success() {
            bail!(
                "{program} recorded nothing. It must have target regions, and be linked by this \
                 release of devicertl or with its flags"
            );
        }
        processes.sort_by_key(|process| (process.rank, process.id));
        for process in &processes {
            let same_rank = processes.iter().filter(|it| it.rank == process.rank);
            self.report(process, same_rank.count() > 1)?;
        }
        match status.success() {
            true => Ok(ExitCode::SUCCESS),
            false => bail!(Failed(status)),
        }
    }

    /// Writes a process's files. Of a job's tables only the first rank's is printed.
    fn report(&self, process: &Process, shares_rank: bool) -> Result<()> {
        let mut name = self.output.clone().into_os_string();
        let numbers = [process.rank, shares_rank.then_some(process.id)];
        for number in numbers.into_iter().flatten() {
            name.push(format!(".{number}"));
        }
        let [text_file, trace_file] =
            ["txt", "json"].map(|it| Path::new(&name).with_added_extension(it));
        let rows = summary::by_site(process);
        let text = table::of(process, &rows)? + &causes::of(process, &rows);
        write_file(&text_file, text.as_bytes())?;
        write_file(&trace_file, &trace::of(process)?)?;
        if process.rank.unwrap_or(0) == 0 {
            let (text_file, trace_file) = (text_file.display(), trace_file.display());
            let note = format!("\ndevicertl: wrote {text_file}, and the trace {trace_file}\n");
            std::io::stderr().write_all((text + &note).as_bytes())?;
        }
        Ok(())
    }
}
