//! What the environment asks for, as it was when the program started.

use core::ffi::CStr;

use devicertl_abi::host::{POOL_THRESHOLD_VARIABLE, STACK_SIZE_VARIABLE};
use spin::Once;

use crate::system::threads::Cores;
use crate::system::{stop, variable};

/// Where the launchers of Open MPI, MPICH and its relatives, PMIx and Slurm put a process's rank.
const RANK_VARIABLES: [&CStr; 6] = [
    c"OMPI_COMM_WORLD_RANK",
    c"PMI_RANK",
    c"PMIX_RANK",
    c"MV2_COMM_WORLD_RANK",
    c"PALS_RANKID",
    c"SLURM_PROCID",
];

/// `OMP_WAIT_POLICY`.
#[derive(Clone, Copy, PartialEq)]
pub enum WaitPolicy {
    Unset,
    Active,
    Passive,
}

pub struct Settings {
    /// `DEVICERTL_LAUNCH`: whether to use the speed-ups, if the user has said.
    pub fast: Option<bool>,
    /// The folder in which `devicertl profile` wants this process's records.
    pub profile: Option<&'static CStr>,
    pub wait_policy: WaitPolicy,
    /// The process's rank, if it is part of a parallel job.
    pub rank: Option<u32>,
    pub has_stack_size: bool,
    /// Whether freed device memory may be kept for reuse.
    pub pools: bool,
    /// Whether the user has set a number of teams, or a limit on their threads.
    pub has_shape: bool,
    pub cores: Cores,
}

pub fn settings() -> &'static Settings {
    static SETTINGS: Once<Settings> = Once::new();
    SETTINGS.call_once(|| Settings {
        fast: match text(c"DEVICERTL_LAUNCH") {
            "" => None,
            "fast" => Some(true),
            "plain" => Some(false),
            other => stop(format_args!(
                "DEVICERTL_LAUNCH is `{other}`, but must be `fast` or `plain`"
            )),
        },
        profile: variable(c"DEVICERTL_PROFILE"),
        wait_policy: match text(c"OMP_WAIT_POLICY") {
            policy if policy.eq_ignore_ascii_case("active") => WaitPolicy::Active,
            policy if policy.eq_ignore_ascii_case("passive") => WaitPolicy::Passive,
            _ => WaitPolicy::Unset,
        },
        rank: RANK_VARIABLES
            .iter()
            .find_map(|name| text(name).parse().ok()),
        has_stack_size: !text(STACK_SIZE_VARIABLE).is_empty(),
        pools: text(POOL_THRESHOLD_VARIABLE) != "0",
        has_shape: [c"OMP_NUM_TEAMS", c"OMP_TEAMS_THREAD_LIMIT"]
            .iter()
            .any(|name| !text(name).is_empty()),
        cores: Cores::allowed(),
    })
}

/// A variable's value, which is empty if it is not set.
fn text(name: &CStr) -> &'static str {
    variable(name).map_or("", |value| value.to_str().unwrap_or("?").trim_ascii())
}
