//! One built program: runs it and judges what it says.

use std::env;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::program::Expectations;

/// The signal with which `timeout` ends the program, and itself.
const SIGKILL: i32 = 9;

#[derive(Args, Clone)]
pub struct Conditions {
    /// Run under this tool of NVIDIA's compute-sanitizer, with the light problem sizes
    #[arg(long, value_parser = ["memcheck", "synccheck", "racecheck"])]
    sanitizer: Option<String>,

    /// Seconds after which a program counts as hung
    #[arg(long, default_value_t = 300)]
    timeout: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    #[serde(skip)]
    pub executable: PathBuf,
    pub on_hardware: bool,
    pub expectations: Expectations,
    /// A message with which this build may stop.
    pub limit: Option<String>,
}

impl Case {
    pub fn run(&self, conditions: &Conditions) -> Result<()> {
        let (succeeded, output) = self.run_with(None, conditions)?;
        if !succeeded && self.limit.as_ref().is_some_and(|it| output.contains(it)) {
            return Ok(());
        }
        let passed = succeeded && output.lines().any(|line| line == "PASS");
        ensure!(passed, "the program did not pass\n{output}");
        require(&output, &self.expectations.prints)?;

        // To a sanitizer, a kernel that stops is an error.
        if conditions.sanitizer.is_none() {
            for (argument, texts) in &self.expectations.stops {
                let (succeeded, output) = self.run_with(Some(argument), conditions)?;
                ensure!(!succeeded, "`{argument}` did not stop it\n{output}");
                require(&output, texts)?;
            }
        }
        Ok(())
    }

    /// Whether the program exited with 0, and all that it wrote.
    fn run_with(&self, argument: Option<&str>, conditions: &Conditions) -> Result<(bool, String)> {
        let mut command = Command::new("timeout");
        command.args(["--signal=KILL", &conditions.timeout.to_string()]);
        if let Some(tool) = &conditions.sanitizer {
            // libomptarget probes for optional symbols, and those calls fail by design.
            command.args(["compute-sanitizer", "--report-api-errors=no"]);
            command.args(["--error-exitcode=1", "--print-limit=5", "--tool", tool]);
        } else if self.on_hardware {
            command.env("FULL_LOAD", "1");
        }
        if env::var_os("DEVICERTL_SEED").is_none() {
            command.env("DEVICERTL_SEED", "1");
        }
        let output = command
            .arg(&self.executable)
            .args(argument)
            .env("OMP_TARGET_OFFLOAD", "mandatory")
            .envs(&self.expectations.env)
            .output()?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let hung = output.status.signal() == Some(SIGKILL);
        ensure!(!hung, "no end in {} s\n{text}", conditions.timeout);
        Ok((
            output.status.success(),
            format!("{text}\n{}", output.status),
        ))
    }
}

/// Fails unless `output` has each of `texts`.
pub fn require(output: &str, texts: &[String]) -> Result<()> {
    for text in texts {
        ensure!(output.contains(text), "it never said `{text}`\n{output}");
    }
    Ok(())
}
