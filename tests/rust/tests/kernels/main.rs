//! Runs each case on the virtual GPUs, and on every real one that is here.
//!
//! Each case gets a process of its own: a trap spoils a real GPU for its process, and what a kernel
//! prints must be read from outside.

mod api;
mod failures;
mod generic;
mod shaped;
mod streams;

use std::env;
use std::process::{Command, ExitCode};

use devicertl_host::{Device, Kernels, Program, Result, include_kernels};
use libtest_mimic::{Arguments, Failed, Trial};

static KERNELS: Kernels = include_kernels!();

/// A name, what to run, and a check of what that wrote to standard output and standard error.
type Case = (
    &'static str,
    fn(Device, &Program) -> Result<()>,
    fn(&str, &str),
);

macro_rules! cases {
    ($($name:ident $(=> $check:ident)?),* $(,)?) => {
        pub const CASES: &[crate::Case] = &[$((stringify!($name), $name, |_out, _errors| { $($check(_out, _errors))? })),*];
    };
}
use cases;

fn main() -> Result<ExitCode> {
    let cases = || {
        [
            api::CASES,
            failures::CASES,
            generic::CASES,
            shaped::CASES,
            streams::CASES,
        ]
        .into_iter()
        .flatten()
    };
    if let [_, flag, name, uid] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--case"
    {
        let (_, run, _) = cases().find(|case| case.0 == name).expect("a case");
        let device = Device::by_uid(uid)?;
        run(device, &device.load(KERNELS)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut devices = Device::virtual_gpus()?;
    if Device::count()? > 0 {
        devices.extend(Device::gpus()?);
    }
    let trials = cases().flat_map(|case| {
        devices.iter().map(move |device| {
            let device = device.info();
            Trial::test(format!("{}.{}", case.0, device.arch), move || {
                in_new_process(case, &device.uid)
            })
            // On AMD's hardware, liboffload answers a bad address by aborting the process.
            .with_ignored_flag(device.vendor == "AMD" && case.0 == "a_bad_address_is_a_fault")
        })
    });
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn in_new_process((name, _, check): &Case, uid: &str) -> Result<(), Failed> {
    let output = Command::new(env::current_exe()?)
        .args(["--case", name, uid])
        .output()?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    if !output.status.success() {
        return Err(format!("{}\n{errors}", output.status).into());
    }
    check(&out, &errors);
    Ok(())
}
