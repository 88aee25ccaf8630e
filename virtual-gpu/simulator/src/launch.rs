//! One launch of a kernel, shared out among host threads.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};

use devicertl_virtual_abi::{GENERIC_MODE, MAX_DYNAMIC_SHARED_BYTES, PLAIN_MODE, Span};

use crate::device::State;
use crate::image::Loaded;
use crate::memory::lock;
use crate::packets::Packets;
use crate::worker::Worker;
use crate::{Error, Kernel, Model, host_call};

/// The size of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The teams along each axis.
    pub teams: [u32; 3],
    /// The threads of a team along each axis.
    pub threads: [u32; 3],
    /// Team-shared memory beyond the kernel's own variables.
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    /// The most threads in a team.
    pub const MAX_THREADS: u32 = 1024;

    /// The most teams along each axis.
    pub const MAX_TEAMS: [u32; 3] = [i32::MAX as u32, 65535, 65535];

    fn check(&self) -> Result<(), String> {
        let Self {
            teams,
            threads,
            dynamic_shared_bytes: bytes,
        } = self;
        let count: u128 = threads.iter().map(|&n| u128::from(n)).product();
        if !(1..=Self::MAX_THREADS.into()).contains(&count) {
            return Err(format!(
                "a team has 1 to {} threads, not {threads:?}",
                Self::MAX_THREADS
            ));
        }
        if teams
            .iter()
            .zip(Self::MAX_TEAMS)
            .any(|(n, most)| !(1..=most).contains(n))
        {
            return Err(format!(
                "a grid has 1 to {:?} teams, not {teams:?}",
                Self::MAX_TEAMS
            ));
        }
        if *bytes > MAX_DYNAMIC_SHARED_BYTES {
            let most = MAX_DYNAMIC_SHARED_BYTES;
            return Err(format!(
                "a team has at most {most} bytes of dynamic shared memory, not {bytes}"
            ));
        }
        Ok(())
    }
}

/// The position along `axis` of the thread or team with this linear `index`.
pub fn coordinate(index: u64, sizes: [u32; 3], axis: usize) -> u64 {
    match (axis, sizes.map(u64::from)) {
        (0, [_, 1, 1]) => index,
        (0, [x, ..]) => index % x,
        (1, [x, y, _]) => index / x % y,
        (_, [x, y, _]) => index / (x * y),
    }
}

pub struct Launch<'a> {
    pub device: &'a State,
    pub image: &'a Loaded,
    pub kernel: &'a Kernel,
    pub shape: Shape,
    pub model: Model,
    /// Which of the device's launches this is.
    pub number: u64,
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

impl Kernel {
    /// Runs the kernel to its end. `arguments` are laid out as [`Kernel::parameters`] says.
    ///
    /// # Safety
    /// The arguments must be valid for the kernel, and the kernel sound: it runs in this process.
    pub unsafe fn launch(&self, shape: &Shape, arguments: &[u8]) -> Result<(), Error> {
        shape.check().map_err(Error::BadLaunch)?;
        if arguments.len() < self.argument_bytes() {
            let (needed, given) = (self.argument_bytes(), arguments.len());
            return Err(Error::BadLaunch(format!(
                "it takes {needed} bytes of arguments, not {given}"
            )));
        }
        let image = &*self.image.0;
        let block = image
            .device
            .allocate(size_of::<Packets>() + arguments.len())?;
        // SAFETY: the block is aligned, and has room for both.
        unsafe {
            block
                .cast()
                .write(Packets::new(shape, image.static_shared_bytes));
            let given = NonNull::from(arguments).cast();
            block
                .add(size_of::<Packets>())
                .copy_from(given, arguments.len());
        }
        let launch = Launch {
            device: &image.device.0,
            image,
            kernel: self,
            shape: *shape,
            model: image.device.model(),
            number: image.device.0.launches.fetch_add(1, Relaxed),
            teams: shape.teams.iter().map(|&n| u64::from(n)).product(),
            threads: shape.threads.iter().product::<u32>() as usize,
            packets: block.as_ptr() as usize,
            stacks: Mutex::default(),
            error: OnceLock::new(),
            checks_shuffles: self.mode == PLAIN_MODE
                || image.symbols.contains_key("__devicertl_version"),
            mailboxes: host_call::mailboxes(image),
            long_wait: Once::new(),
            next_team: 0.into(),
        };
        launch.run();
        image.device.free(block)?;
        launch.error.into_inner().map_or(Ok(()), Err)
    }
}

impl Launch<'_> {
    fn run(&self) {
        let workers = match self.device.settings.seed {
            Some(_) => 1,
            None => self
                .device
                .cores
                .min(self.capacity())
                .min(self.teams as usize),
        };
        let work = || Worker::new(self, workers).run();
        std::thread::scope(|scope| {
            for _ in 1..workers {
                // If the system has no thread to spare, the others take its teams.
                _ = std::thread::Builder::new()
                    .name("virtual GPU".into())
                    .spawn_scoped(scope, work);
            }
            work();
        });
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
        self.kernel.mode == GENERIC_MODE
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
