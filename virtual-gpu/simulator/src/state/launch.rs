//! What the host threads that run one launch share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};

use devicertl_abi::environment::Mode;
use devicertl_virtual_abi::{Model, PLAIN_MODE, Span};

use crate::checks::tasks::{self, Task};
use crate::error::Error;
use crate::services::host_call;
use crate::services::packets::Packets;
use crate::state::device::State;
use crate::state::image::Loaded;
use crate::state::memory::lock;
use crate::state::shape::Shape;

pub struct Launch<'a> {
    pub device: &'a State,
    pub image: &'a Loaded,
    /// The kernel's name.
    pub kernel: &'a str,
    /// The address of the function that each thread starts in.
    pub entry: usize,
    pub mode: Mode,
    pub shape: Shape,
    pub model: Model,
    /// Which of the device's launches this is.
    pub number: u64,
    /// The task on the host that it belongs to.
    pub task: Task,
    pub teams: u64,
    pub threads: usize,
    /// The address of the [`Packets`], in device memory. The arguments follow them.
    pub packets: usize,
    /// The stacks of the teams in flight.
    pub stacks: Mutex<Vec<Span>>,
    /// The first error. Every host thread stops once it is set.
    pub error: OnceLock<Error>,
    /// Whether a shuffle from an inactive lane is a fault. LLVM's own OpenMP runtime makes such
    /// reads and drops the values, so its kernels get garbage.
    pub checks_shuffles: bool,
    /// Where a seeded kernel waits for the host to answer its calls.
    pub mailboxes: host_call::Mailboxes,
    /// The note that threads may be stuck, which is given once.
    pub long_wait: Once,
    next_team: AtomicU64,
}

impl<'a> Launch<'a> {
    pub fn new(
        image: &'a Loaded,
        kernel: &'a str,
        entry: usize,
        mode: Mode,
        shape: Shape,
        packets: usize,
    ) -> Self {
        Self {
            device: &image.device,
            image,
            kernel,
            entry,
            mode,
            shape,
            model: image.device.model,
            number: image.device.launches.fetch_add(1, Relaxed),
            teams: shape.teams.iter().map(|&n| u64::from(n)).product(),
            threads: shape.threads.iter().product::<u32>() as usize,
            packets,
            stacks: Mutex::default(),
            task: tasks::of_launch(),
            error: OnceLock::new(),
            checks_shuffles: mode == PLAIN_MODE
                || image.symbols.contains_key("__devicertl_version"),
            mailboxes: host_call::mailboxes(image),
            long_wait: Once::new(),
            next_team: 0.into(),
        }
    }

    /// The most teams that can be in flight at once.
    pub fn capacity(&self) -> usize {
        const TEAMS_PER_MULTIPROCESSOR: usize = 32;
        let threads = self.threads.next_multiple_of(self.model.width() as usize);
        let each = Model::THREADS_PER_MULTIPROCESSOR as usize / threads;
        each.min(TEAMS_PER_MULTIPROCESSOR) * Model::MULTIPROCESSORS as usize
    }

    /// The next team that has not started. As on a GPU, teams start in the order of their numbers.
    pub fn take_team(&self) -> Option<u64> {
        Some(self.next_team.fetch_add(1, Relaxed)).filter(|&team| team < self.teams)
    }

    pub fn arguments(&self) -> usize {
        self.packets + size_of::<Packets>()
    }

    pub fn is_generic(&self) -> bool {
        self.mode == Mode::GENERIC
    }

    /// The bytes of team-shared memory that the kernel can reach.
    pub fn shared_bytes(&self) -> usize {
        let asked = self.image.static_shared_bytes + self.shape.dynamic_shared_bytes as usize;
        asked.min(self.image.shared_bytes)
    }

    pub fn is_on_a_stack(&self, address: usize) -> bool {
        lock(&self.stacks)
            .iter()
            .any(|stacks| stacks.contains(address))
    }
}
