//! Splits flang's front end in two, so that its FIR can be repaired in between.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::{Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Output};

use anyhow::{Context, Result, bail};
use devicertl_flang::{PRINT_OPTIONS, locate_unimplemented, retarget_to_nvidia};
use devicertl_toolchain::Vendor;

use crate::compiler::job::{self, Failed, Job};

/// The actions for which flang makes LLVM IR.
const CODE_GENERATION: [&str; 4] = ["-emit-llvm-bc", "-emit-llvm", "-emit-obj", "-S"];
const DO_CONCURRENT: &str = "-fdo-concurrent-to-openmp=";

/// For each source file, the host's FIR with `do concurrent` left serial. The device's would be empty.
#[derive(Default)]
pub struct SerialFir(HashMap<OsString, String>);

/// The command that does `job`. If that compiles offloading Fortran, its first half has been done.
pub fn command(job: &Job, serial: &mut SerialFir) -> Result<Command> {
    let Some(front_end) = FrontEnd::of(job) else {
        return Ok(job.command());
    };
    let offloads_loops = job.has(format!("{DO_CONCURRENT}device"));
    // FIR spells out every type at each use, so the host's is long. The device's has only its own code.
    if !job.has("-fopenmp-is-target-device")
        && !offloads_loops
        && !front_end.has_target_directive()?
    {
        return Ok(job.command());
    }
    let mut output = front_end.fir(&[])?;
    if String::from_utf8_lossy(&output.stderr).contains("KIND=10) is not an enabled type") {
        output = front_end.fir_by_way_of_amd()?;
    }
    // The second half repeats the warnings about options.
    let lines = output.stderr.split_inclusive(|&it| it == b'\n');
    for line in
        lines.filter(|it| !String::from_utf8_lossy(it).contains("in flang is still incomplete"))
    {
        std::io::stderr().write_all(line)?;
    }
    if !output.status.success() || reports_error(&output) {
        let errors = String::from_utf8_lossy(&output.stderr);
        errors
            .lines()
            .filter_map(locate_unimplemented)
            .for_each(|note| eprintln!("{note}"));
        bail!(Failed(ExitStatus::from_raw(1 << 8)));
    }
    let source = &job.args[front_end.input + 1];
    if offloads_loops && !serial.0.contains_key(source) {
        let fir = front_end.fir(&[&format!("{DO_CONCURRENT}none")])?.stdout;
        serial.0.insert(source.clone(), String::from_utf8(fir)?);
    }
    let serial = serial.0.get(source).map(String::as_str);
    let repaired = devicertl_flang::repair(str::from_utf8(&output.stdout)?, serial)?;
    if job.has("-Rpass=devicertl") || job.has("-Rpass") {
        for remark in &repaired.remarks {
            eprintln!(
                "{}: remark: {} [-Rpass=devicertl]",
                remark.place, remark.text
            );
        }
    }

    let mut fir = tempfile::tempfile()
        .context("cannot create a temporary file (set TMPDIR to use another place)")?;
    fir.write_all(repaired.fir.as_bytes())?;
    fir.rewind()?;
    let mut args = job.args.clone();
    // For its standard input, flang's debug information takes the file's name from the FIR.
    args.splice(
        front_end.input..front_end.input + 2,
        ["mlir", "-"].map(OsString::from),
    );
    let mut command = Command::new(&job.program);
    command.args(args).stdin(fir);
    Ok(command)
}

/// flang reports some faults, such as a stride in a map, and then goes on to write wrong code.
fn reports_error(output: &Output) -> bool {
    output
        .stderr
        .split(|&it| it == b'\n')
        .any(|line| line.starts_with(b"error: loc("))
}

/// A job that turns Fortran into code.
struct FrontEnd<'a> {
    job: &'a Job,
    /// The positions of its action, its output's name, and its input's language, which the name follows.
    action: usize,
    output: usize,
    input: usize,
}

impl<'a> FrontEnd<'a> {
    fn of(job: &'a Job) -> Option<Self> {
        let position = |flags: &[&str]| {
            job.args
                .iter()
                .position(|arg| flags.iter().any(|it| arg == it))
        };
        let input = position(&["-x"])? + 1;
        let is_fortran = job.has("-fc1") && job.args.get(input)?.to_str()?.starts_with("f95");
        let (action, output) = (position(&CODE_GENERATION)?, position(&["-o"])? + 1);
        is_fortran.then_some(Self {
            job,
            action,
            output,
            input,
        })
    }

    /// Runs the job with another action, and gives what that prints.
    fn run(&self, action: &str, more: &[&str]) -> Result<Output> {
        let mut job = self.job.clone();
        (job.args[self.action], job.args[self.output]) = (action.into(), "-".into());
        job::output(job.command().args(more))
    }

    fn fir(&self, more: &[&str]) -> Result<Output> {
        let options = PRINT_OPTIONS.map(|option| ["-mmlir", option]);
        let args = [options.as_flattened(), more].concat();
        let output = self.run("-emit-fir", &args)?;
        // flang has `private` and `firstprivate` on `target` only under an option, which makes it
        // crash on some regions that have no need of it.
        if String::from_utf8_lossy(&output.stderr).contains("PRIVATE in TARGET construct") {
            let privatise = ["-mmlir", "--enable-delayed-privatization-staging"];
            return self.run("-emit-fir", &[&args[..], &privatise].concat());
        }
        Ok(output)
    }

    /// For NVIDIA, flang refuses any file that mentions `real(10)`, as `ieee_arithmetic` does, even
    /// where no kernel uses it. For AMD it does not, and writes the same FIR.
    fn fir_by_way_of_amd(&self) -> Result<Output> {
        let values = |flag| {
            self.job
                .values_of(flag)
                .filter_map(OsStr::to_str)
                .collect::<Vec<_>>()
        };
        let [triple, cpu, features] = ["-triple", "-target-cpu", "-target-feature"].map(values);
        let ([triple], [cpu], true) = (&triple[..], &cpu[..], self.job.is_for_device()) else {
            return self.fir(&[]);
        };
        let mut job = self.job.clone();
        for flag in ["-triple", "-target-cpu", "-target-feature"] {
            job.remove_pairs(flag);
        }
        let for_amd = FrontEnd::of(&job).context("flang's job has changed its form")?;
        let mut output =
            for_amd.fir(&["-triple", Vendor::Amd.triple(), "-target-cpu", "gfx90a"])?;
        if output.status.success() {
            let processor = format!("+{cpu}");
            let features = [&features[..], &[&processor]].concat();
            output.stdout =
                retarget_to_nvidia(str::from_utf8(&output.stdout)?, triple, cpu, &features)?.into();
        }
        Ok(output)
    }

    /// The preprocessor joins continued lines, and reads included files.
    fn has_target_directive(&self) -> Result<bool> {
        let source = self
            .run("-E", &["-fno-reformat"])?
            .stdout
            .to_ascii_lowercase();
        let source = String::from_utf8_lossy(&source);
        Ok(source
            .lines()
            .any(|line| line.contains("$omp") && line.contains("target")))
    }
}
