//! A device and its settings.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use devicertl_virtual_abi::Model;

use crate::checks::objects::Objects;
use crate::error::Error;
use crate::state::lane::Stacks;
use crate::state::memory::{Memory, Region};

const DEFAULT_STACK_BYTES: usize = 512 << 10;

/// The heap of CUDA's `malloc`, unless the host sets another size.
const DEFAULT_HEAP_BYTES: usize = 8 << 20;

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
    /// What is known of that memory, once a checked image has been loaded.
    pub objects: OnceLock<Mutex<Objects>>,
    pub stack_bytes: AtomicUsize,
    /// The most that kernels can get from CUDA's `malloc`, and what they have now.
    pub heap_bytes: AtomicUsize,
    malloced_bytes: AtomicUsize,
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
            objects: OnceLock::new(),
            stack_bytes: DEFAULT_STACK_BYTES.into(),
            heap_bytes: DEFAULT_HEAP_BYTES.into(),
            malloced_bytes: 0.into(),
            spare_stacks: Mutex::default(),
            launches: 0.into(),
            clock: FIRST_NANOSECOND.into(),
            working: 0.into(),
        })
    }

    /// CUDA's `malloc`, which gives 0 when its heap is full.
    pub fn malloc(&self, bytes: usize) -> usize {
        let limit = self.heap_bytes.load(Relaxed);
        let grow = |taken: usize| taken.checked_add(bytes).filter(|&total| total <= limit);
        if self
            .malloced_bytes
            .try_update(Relaxed, Relaxed, grow)
            .is_err()
        {
            return 0;
        }
        let block = self.memory.allocate(Region::Device, bytes);
        let block = block.inspect_err(|_| _ = self.malloced_bytes.fetch_sub(bytes, Relaxed));
        block.map_or(0, |start| start.addr().get())
    }

    /// CUDA's `free`.
    pub fn free_malloced(&self, start: usize) -> Result<(), Error> {
        let bytes = self.memory.free(start)?;
        let shrink = |taken: usize| Some(taken.saturating_sub(bytes));
        _ = self.malloced_bytes.try_update(Relaxed, Relaxed, shrink);
        Ok(())
    }
}
