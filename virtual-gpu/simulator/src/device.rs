//! A device and its settings.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::lane::Stacks;
use crate::memory::{Memory, Region};
use crate::{Error, Image, Model};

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

/// A virtual GPU. Its clones are the same device.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<State>);

pub(crate) struct State {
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

impl Device {
    /// A new device. It has as much memory as the host, and takes it only when it is used.
    pub fn new(model: Model, settings: Settings) -> Result<Self, Error> {
        crate::signals::install();
        Ok(Self(Arc::new(State {
            model,
            settings,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory: Memory::new()?,
            stack_bytes: DEFAULT_STACK_BYTES.into(),
            spare_stacks: Mutex::default(),
            launches: 0.into(),
            clock: FIRST_NANOSECOND.into(),
            working: 0.into(),
        })))
    }

    /// Its kind.
    pub fn model(&self) -> Model {
        self.0.model
    }

    /// The size of its memory.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory.region(Region::Device).length
    }

    /// Device memory, aligned to 256 bytes, with arbitrary contents. The host can address it.
    pub fn allocate(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        self.0.memory.allocate(Region::Device, bytes)
    }

    /// Pinned memory, which the host may change while a kernel waits for that.
    pub fn allocate_host(&self, bytes: usize) -> Result<NonNull<u8>, Error> {
        self.0.memory.allocate(Region::Pinned, bytes)
    }

    /// Frees either kind of memory.
    pub fn free(&self, start: NonNull<u8>) -> Result<(), Error> {
        self.0.memory.free(start.as_ptr() as usize)
    }

    /// Lets kernels use all of the host's memory, as with unified shared memory.
    pub fn share_host_memory(&self) {
        self.0.memory.shares_host.store(true, Relaxed);
    }

    /// The size of each thread's stack.
    pub fn stack_bytes(&self) -> usize {
        self.0.stack_bytes.load(Relaxed)
    }

    /// Makes each thread's stack at least this large, from the next launch on.
    pub fn raise_stack_bytes(&self, bytes: usize) {
        self.0.stack_bytes.fetch_max(bytes, Relaxed);
    }

    /// Loads an image that `devicertl-retarget` made for this kind of device.
    pub fn load(&self, image: &[u8]) -> Result<Image, Error> {
        Image::load(self, image)
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Device({})", self.model())
    }
}
