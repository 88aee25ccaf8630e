//! The default OpenMP version. flang's own is 3.1, which is older than `target`.

use std::io::Write;

use anyhow::Result;

use crate::compiler::job::Job;

const FLAG: &str = "-fopenmp-version=";
const DEFAULT: &str = "52";

/// Gives a job of flang's front end the default, unless the user chose a version.
pub fn choose(job: &mut Job) {
    if job.has("-fc1") && job.has("-fopenmp") && job.joined_values(FLAG).next().is_none() {
        job.args.insert(1, format!("{FLAG}{DEFAULT}").into());
    }
}

/// Prints the front end's diagnostics, less its warning about the default, which no option silences.
pub fn print_diagnostics(text: &[u8]) -> Result<()> {
    let warning = format!("OpenMP support for version {DEFAULT} in flang is still incomplete");
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    for line in lines.filter(|line| !String::from_utf8_lossy(line).contains(&warning)) {
        std::io::stderr().write_all(line)?;
    }
    Ok(())
}
