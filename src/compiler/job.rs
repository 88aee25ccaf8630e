//! The steps of a compiler run, so that some can be edited before they are run.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Output};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::words;
use crate::build::joined;

/// The tool that links a program with device code: first the GPU's images, then the host's code.
pub const LINKER_WRAPPER: &str = "clang-linker-wrapper";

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
    let status = start(command, Command::status)?;
    check(command, status)
}

/// The error, if `status` says that `command` failed, is a [`Failed`].
pub fn check(command: &Command, status: ExitStatus) -> Result<()> {
    if status.signal().is_some() {
        eprintln!(
            "devicertl: error: {} ended with {status}",
            command.get_program().display()
        );
    }
    match status.success() {
        true => Ok(()),
        false => bail!(Failed(status)),
    }
}

/// Runs a tool, and keeps what it prints.
pub fn output(command: &mut Command) -> Result<Output> {
    start(command, Command::output)
}

/// Starts one of LLVM's tools by `how`. Arguments that are too long for the system go in a
/// response file.
fn start<T>(command: &mut Command, how: fn(&mut Command) -> io::Result<T>) -> Result<T> {
    let mut outcome = how(command);
    let is_too_long = |error: &io::Error| error.kind() == ErrorKind::ArgumentListTooLong;
    // A new command would not have the old one's standard input.
    let reads_stdin = command.get_args().any(|arg| arg == "-");
    if outcome.as_ref().is_err_and(is_too_long) && !reads_stdin {
        let mut file = NamedTempFile::new()?;
        file.write_all(&words::line(command.get_args()))?;
        outcome = how(without_arguments(command).arg(joined("@", file.path())));
    }
    outcome.with_context(|| format!("cannot start {}", command.get_program().display()))
}

fn without_arguments(command: &Command) -> Command {
    let mut bare = Command::new(command.get_program());
    bare.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    bare
}

/// What a compiler's driver answers to `-###`.
pub struct Listing {
    pub jobs: Vec<Job>,
    pub diagnostics: Vec<u8>,
    pub status: ExitStatus,
}

impl Listing {
    /// Asks `driver`, which runs nothing and reads no source.
    pub fn of(driver: &Command) -> Result<Self> {
        let listing = output(
            without_arguments(driver)
                .arg("-###")
                .args(driver.get_args()),
        )?;
        let (mut jobs, mut diagnostics) = (Vec::new(), Vec::new());
        let mut text = &listing.stderr[..];
        while let Some(line) = text.split_inclusive(|&byte| byte == b'\n').next() {
            if line.starts_with(b" \"") {
                let mut args = words::take_line(&mut text);
                jobs.push(Job::new(args.remove(0).into(), args));
            } else {
                text = &text[line.len()..];
                if is_diagnostic(&String::from_utf8_lossy(line)) {
                    diagnostics.extend(line);
                }
            }
        }
        Ok(Self {
            jobs,
            diagnostics,
            status: listing.status,
        })
    }

    /// Whether a diagnostic has this text.
    pub fn says(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.diagnostics).contains(text)
    }
}

/// One command that the compiler's driver would run.
#[derive(Clone, Debug)]
pub struct Job {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// A copy of the user's standard input, if the job's source is that.
    stdin: Option<Rc<NamedTempFile>>,
}

impl Job {
    pub fn new(program: PathBuf, args: Vec<OsString>) -> Self {
        Self {
            program,
            args,
            stdin: None,
        }
    }

    /// The jobs of `driver`, ready to run. Their temporary files will be in `scratch`.
    pub fn plan(driver: Command, scratch: &Path) -> Result<Vec<Self>> {
        let mut query = without_arguments(&driver);
        // The driver would add this itself, were its output not captured.
        query.args(io::stderr().is_terminal().then_some("-fcolor-diagnostics"));
        let mut listing = Listing::of(query.args(driver.get_args()).env("TMPDIR", scratch))?;
        io::stderr().write_all(&listing.diagnostics)?;
        ensure!(listing.status.success(), Failed(listing.status));
        copy_streams(&mut listing.jobs, scratch)?;
        // With `-save-temps` flang asks itself to assemble, which only clang can do.
        for job in listing.jobs.iter_mut().filter(|job| job.has("-cc1as")) {
            job.program.set_file_name("clang");
        }
        Ok(listing.jobs)
    }

    /// The type and the name of the file that a compiler's job reads.
    pub fn source(&self) -> Option<(&OsStr, &OsStr)> {
        self.source_at()
            .map(|at| (&*self.args[at - 1], &*self.args[at]))
    }

    fn source_at(&self) -> Option<usize> {
        let is_compiler = self
            .args
            .first()
            .is_some_and(|arg| arg == "-cc1" || arg == "-fc1");
        let flag = self.args.windows(3).rposition(|args| args[0] == "-x");
        flag.filter(|_| is_compiler).map(|at| at + 2)
    }

    /// Gives a compiler's job another type of source.
    pub fn set_source_type(&mut self, kind: &OsStr) {
        if let Some(at) = self.source_at() {
            self.args[at - 1] = kind.into();
        }
    }

    /// Whether the job's source can be read only once.
    pub fn reads_stream(&self) -> bool {
        self.source()
            .is_some_and(|(_, file)| file == "-" || words::is_pipe(file))
    }

    /// Whether the job compiles for a GPU.
    pub fn is_for_device(&self) -> bool {
        self.has("-fopenmp-is-target-device")
    }

    /// Whether the job runs the tool of this name.
    pub fn is(&self, tool: &str) -> bool {
        // The driver prefers a tool whose name starts with the host's triple.
        self.program
            .as_os_str()
            .as_bytes()
            .ends_with(tool.as_bytes())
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

    /// What follows `prefix` in each argument that starts with it.
    pub fn joined_values(&self, prefix: &str) -> impl Iterator<Item = &OsStr> {
        let values = self
            .args
            .iter()
            .filter_map(move |arg| arg.as_bytes().strip_prefix(prefix.as_bytes()));
        values.map(OsStr::from_bytes)
    }

    /// Removes each `flag`, and the argument after it.
    pub fn remove_pairs(&mut self, flag: &str) {
        while let Some(at) = self.args.windows(2).position(|pair| pair[0] == flag) {
            self.args.drain(at..at + 2);
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args);
        if let Some(copy) = self.stdin.as_ref().and_then(|copy| copy.reopen().ok()) {
            command.stdin(copy);
        }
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

/// The host and each GPU compile a source in turn, so standard input and pipes are read into files.
fn copy_streams(jobs: &mut [Job], scratch: &Path) -> Result<()> {
    let mut copies: HashMap<OsString, Rc<NamedTempFile>> = HashMap::new();
    for job in jobs.iter_mut().filter(|job| job.reads_stream()) {
        let at = job.source_at().context("the job has no source")?;
        let stream = job.args[at].clone();
        if !copies.contains_key(&stream) {
            let mut copy = NamedTempFile::new_in(scratch)?;
            match stream == "-" {
                true => io::copy(&mut io::stdin(), &mut copy)?,
                false => io::copy(&mut File::open(&stream)?, &mut copy)?,
            };
            copies.insert(stream.clone(), Rc::new(copy));
        }
        job.args[at] = "-".into();
        job.stdin = Some(copies[&stream].clone());
    }
    Ok(())
}

/// Tells the driver's diagnostics from the banner that `-###` adds.
fn is_diagnostic(line: &str) -> bool {
    ["error: ", "warning: ", "note: "]
        .iter()
        .any(|kind| line.contains(kind))
}
