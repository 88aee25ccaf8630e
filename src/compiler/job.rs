//! The steps of a compiler run, so that some can be edited before they are run.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{IsTerminal, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result, bail};

use super::words;

/// A tool ended with this status, and has printed its own diagnostics.
#[derive(Debug, thiserror::Error)]
#[error("a compiler tool failed ({0})")]
pub struct Failed(pub ExitStatus);

impl Failed {
    /// The status to exit with, so that callers see the tool's.
    pub fn exit_code(&self) -> ExitCode {
        let code = self.0.code().or(self.0.signal().map(|signal| 128 + signal));
        ExitCode::from(code.unwrap_or(1) as u8)
    }
}

/// Runs a tool with this process's input and output. If it fails, the error is a [`Failed`].
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status();
    let program = command.get_program().display();
    let status = status.with_context(|| format!("cannot start {program}"))?;
    if status.signal().is_some() {
        eprintln!("devicertl: error: {program} ended with {status}");
    }
    match status.success() {
        true => Ok(()),
        false => bail!(Failed(status)),
    }
}

/// One command that the compiler's driver would run.
#[derive(Clone, Debug)]
pub struct Job {
    pub program: PathBuf,
    pub args: Vec<OsString>,
}

impl Job {
    /// Asks `driver` for its jobs, whose temporary files will be in `scratch`.
    pub fn plan(driver: Command, scratch: &Path) -> Result<Vec<Self>> {
        let mut query = Command::new(driver.get_program());
        // The driver would add this itself, were its output not captured.
        if std::io::stderr().is_terminal() {
            query.arg("-fcolor-diagnostics");
        }
        let listing = query
            .arg("-###")
            .args(driver.get_args())
            .envs(
                driver
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            )
            .env("TMPDIR", scratch)
            .stdout(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start {}", driver.get_program().display()))?;

        let mut jobs = Vec::new();
        let mut text = &listing.stderr[..];
        while let Some(line) = text.split_inclusive(|&byte| byte == b'\n').next() {
            if line.starts_with(b" \"") {
                let mut args = words::take_line(&mut text);
                let program = args.remove(0).into();
                jobs.push(Self { program, args });
            } else {
                text = &text[line.len()..];
                if is_diagnostic(&String::from_utf8_lossy(line)) {
                    std::io::stderr().write_all(line)?;
                }
            }
        }
        match listing.status.success() {
            true => Ok(jobs),
            false => bail!(Failed(listing.status)),
        }
    }

    /// Whether the job runs the tool of this name.
    pub fn is(&self, tool: &str) -> bool {
        self.program.file_name().is_some_and(|name| name == tool)
    }

    /// Whether `flag` is among the arguments.
    pub fn has(&self, flag: impl AsRef<OsStr>) -> bool {
        self.args.iter().any(|arg| arg == flag.as_ref())
    }

    /// The argument that follows the first `flag`.
    pub fn value_of(&self, flag: &str) -> Option<&OsStr> {
        self.values_of(flag).next()
    }

    /// The arguments that follow each `flag`.
    pub fn values_of(&self, flag: &str) -> impl Iterator<Item = &OsStr> {
        let pairs = self.args.windows(2).filter(move |pair| pair[0] == flag);
        pairs.map(|pair| &*pair[1])
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args);
        command
    }

    /// Runs the job. If it fails, the error is a [`Failed`].
    pub fn run(&self) -> Result<()> {
        run(&mut self.command())
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " {:?}", self.command())
    }
}

/// Tells the driver's diagnostics from the banner that `-###` adds.
fn is_diagnostic(line: &str) -> bool {
    ["error: ", "warning: ", "note: "]
        .iter()
        .any(|kind| line.contains(kind))
}
