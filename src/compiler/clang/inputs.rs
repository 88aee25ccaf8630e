//! Inputs that clang compiles for the host but not for a GPU, until its jobs are edited.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use anyhow::{Context, Result};

use crate::compiler::job::{self, Job};

const PRECOMPILED_HEADER: &str = "-include-pch";

/// Whether `jobs`, as the driver would run them, lose device code or fail.
pub fn need_help(jobs: &[Job]) -> bool {
    let uses_header = |job: &Job| job.is_for_device() && job.has(PRECOMPILED_HEADER);
    jobs.iter()
        .any(|job| job.reads_stream() || uses_header(job))
        || !Preprocessed::among(jobs).0.is_empty()
}

/// The type of each input that is the output of `-E`. The driver plans no device jobs for these.
pub struct Preprocessed(HashMap<OsString, OsString>);

impl Preprocessed {
    pub fn among(jobs: &[Job]) -> Self {
        // With `-save-temps`, the driver makes such files itself.
        let is_made = |file| {
            jobs.iter()
                .any(|job| job.value_of("-o") == Some(file) && job.has("-E"))
        };
        let sources = jobs.iter().filter_map(Job::source);
        let chosen = sources.filter(|&(kind, file)| source_type(kind).is_some() && !is_made(file));
        Self(
            chosen
                .map(|(kind, file)| (file.into(), kind.into()))
                .collect(),
        )
    }

    /// Passes these files off as sources, so that the driver plans for the device too.
    pub fn as_sources(&self, args: Vec<OsString>) -> Vec<OsString> {
        // The last `-xnone` may have no file after it.
        let quiet = (!self.0.is_empty()).then(|| "-Wno-unused-command-line-argument".into());
        let typed = args.into_iter().flat_map(|arg| {
            match self.0.get(&arg).and_then(|kind| source_type(kind)) {
                Some(kind) => vec![format!("-x{kind}").into(), arg, "-xnone".into()],
                None => vec![arg],
            }
        });
        quiet.into_iter().chain(typed).collect()
    }

    /// Keeps a job from preprocessing one of these files a second time.
    pub fn restore(&self, job: &mut Job) {
        if let Some(kind) = job.source().and_then(|(_, file)| self.0.get(file)) {
            job.set_source_type(kind);
            for flag in ["-D", "-include", "-imacros", PRECOMPILED_HEADER] {
                job.remove_pairs(flag);
            }
        }
    }
}

/// The type that a preprocessed file's source had.
fn source_type(preprocessed: &OsStr) -> Option<&'static str> {
    match preprocessed.to_str()? {
        "cpp-output" => Some("c"),
        "c++-cpp-output" => Some("c++"),
        _ => None,
    }
}

/// A precompiled header holds the host's view of its text, so a device job reads the text.
pub fn replace_precompiled_header(job: &mut Job) -> Result<()> {
    let at = job
        .args
        .windows(2)
        .rposition(|pair| pair[0] == PRECOMPILED_HEADER);
    let Some(at) = at.filter(|_| job.is_for_device()) else {
        return Ok(());
    };
    let header = original_header(job, &job.args[at + 1])?;
    let path = fs::canonicalize(&header).ok();
    // CMake names both the precompiled header and its text.
    if !job
        .values_of("-include")
        .any(|other| fs::canonicalize(other).ok() == path)
    {
        job.args.splice(at..at + 2, ["-include".into(), header]);
    }
    job.remove_pairs(PRECOMPILED_HEADER);
    Ok(())
}

/// The header that `precompiled` was made from. When it only preprocesses, clang includes that.
fn original_header(job: &Job, precompiled: &OsStr) -> Result<OsString> {
    let mut clang = Command::new(&job.program);
    clang.args([
        "-cc1",
        "-E",
        "--show-includes",
        "/dev/null",
        "-o",
        "/dev/null",
    ]);
    let output = job::output(clang.arg(PRECOMPILED_HEADER).arg(precompiled))?;
    let text = [output.stdout, output.stderr].concat();
    let mut lines = text.split(|&byte| byte == b'\n');
    let header = lines.find_map(|line| line.strip_prefix(b"Note: including file: "));
    let header = header.with_context(|| {
        format!(
            "cannot find the text of the precompiled header {}, which device code needs. Make it again",
            precompiled.display()
        )
    })?;
    Ok(OsStr::from_bytes(header.trim_ascii_start()).into())
}
