//! How much a build of the kernels checks as it runs.

use std::env;

use crate::Problem;

/// The environment variable that chooses.
const VARIABLE: &str = "DEVICERTL_KERNELS";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    /// With overflow checks and `debug_assert!`.
    Debug,
    /// The same, and the virtual GPUs look for races and bad accesses.
    Check,
}

impl Profile {
    pub fn from_env() -> Result<Self, Problem> {
        println!("cargo::rerun-if-env-changed={VARIABLE}");
        match &*env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
            "" | "release" => Ok(Self::Release),
            "debug" => Ok(Self::Debug),
            "check" => Ok(Self::Check),
            other => Err(Problem::UnknownProfile(other.into())),
        }
    }

    /// For the crate of kernels.
    pub fn rustc_flags(self) -> &'static [&'static str] {
        // The virtual GPU's reports name source lines.
        const LINES: &str = "-Cdebuginfo=line-tables-only";
        match self {
            Self::Release => &[LINES],
            // The checks of `core`'s unsafe functions would put formatting into every kernel.
            _ => &[
                LINES,
                "-Cdebug-assertions=on",
                "-Coverflow-checks=on",
                "-Zub-checks=no",
            ],
        }
    }
}
