//! A device and its settings.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use devicertl_virtual_abi::Model;

use crate::error::Error;
use crate::state::lane::Stacks;
use crate::state::memory::Memory;

const DEFAULT_STACK_BYTES: usize = 512 << 10;

/// Where the clock starts. Code may take a time of 0 to mean none.
pub const FIRST_NANOSECOND: u64 = 1_000_000_000;

/// How a device schedules its threads.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// With a seed, a launch runs on one core, in the same order every time. Without one, its teams
    /// use all cores.
    pub seed: Option<u64>,
}

impl Settings {
    /// The settings for a repeatable run.
    pub fn seeded(seed: u64) -> Self {
        Self { seed: Some(seed) }
    }

    /// Takes the seed from `DEVICERTL_SEED`.
    pub fn from_env() -> Result<Self, Error> {
        let text = std::env::var_os("DEVICERTL_SEED").unwrap_or_default();
        match text.to_string_lossy().trim() {
            "" => Ok(Self::default()),
            text => text
                .parse()
                .map(Self::seeded)
                .map_err(|_| Error::BadSeed(text.into())),
        }
    }
}

/// What all handles of a device share.
pub struct State {
    pub model: Model,
    pub settings: Settings,
    pub cores: usize,
    pub memory: Memory,
    pub stack_bytes: AtomicUsize,
    /// Stacks that no team is using. Their pages are already mapped, which makes a launch quick.
    pub spare_stacks: Mutex<Vec<Stacks>>,
    /// The launches so far.
    pub launches: AtomicU64,
    /// The simulated time of a seeded device, in nanoseconds.
    pub clock: AtomicU64,
    /// The host threads that are running kernels and are not stuck.
    pub working: AtomicUsize,
}

impl State {
    pub fn new(model: Model, settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            model,
            settings,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory: Memory::new()?,
            stack_bytes: DEFAULT_STACK_BYTES.into(),
            spare_stacks: Mutex::default(),
            launches: 0.into(),
            clock: FIRST_NANOSECOND.into(),
            working: 0.into(),
        })
    }
}
