//! An image on a device, which lives for as long as a program or a queued kernel needs it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use devicertl_image::Image;
use devicertl_kernel::abi::{FEATURES_PROPERTY, HOST_FEATURES_PROPERTY, Identity, KERNEL_PROPERTY};

use crate::backend::{Commands, Function, Loaded};
use crate::console::Receiver;
use crate::queue::{Queue, Reporter, blame};
use crate::{Device, Error, Result, Shape, lock};

pub struct Module {
    pub device: Device,
    pub image: Image<'static>,
    /// By their signatures.
    entries: HashMap<u64, Entry>,
    loaded: Box<dyn Loaded>,
    receiver: Receiver,
    /// The queues whose kernels may have used the console since it was last seen empty. Its lock
    /// keeps new kernels from starting while the console is read.
    users: Mutex<Vec<User>>,
}

pub struct Entry {
    symbol: &'static str,
    /// Whether it tells the axes of a launch apart.
    pub has_dimensions: bool,
    pub max_threads: usize,
    function: OnceLock<Function>,
}

struct User {
    queue: Arc<Queue>,
    last_job: u64,
    kernel: &'static str,
}

impl Entry {
    fn parse((key, text): (&&'static str, &&'static str)) -> Option<(u64, Self)> {
        let signature = key.strip_prefix(KERNEL_PROPERTY)?.parse().ok()?;
        let mut words = text.split(' ');
        let entry = Self {
            symbol: words.next()?,
            has_dimensions: words.next()? != "1",
            max_threads: words
                .next()?
                .parse()
                .ok()
                .filter(|&it| it != 0)
                .unwrap_or(Shape::MAX_THREADS),
            function: OnceLock::new(),
        };
        Some((signature, entry))
    }
}

impl Module {
    pub fn load(device: Device, image: &Image<'static>) -> Result<Self> {
        let loaded = device.backend()?.load(image)?;
        Ok(Self {
            device,
            image: image.clone(),
            entries: image.properties.iter().filter_map(Entry::parse).collect(),
            receiver: Receiver::connect(device, &*loaded)?,
            loaded,
            users: Mutex::default(),
        })
    }

    /// The kernel, if the image has it as the host's build knows it.
    pub fn find<P>(&self, kernel: &Identity<P>) -> Result<(&Entry, &Function)> {
        let entry = self.entries.get(&kernel.signature());
        if let Some(known) = entry.and_then(|it| Some((it, it.function.get()?))) {
            return Ok(known);
        }
        self.check_features(kernel)?;
        let entry = entry.ok_or(Error::NoSuchKernel {
            kernel: kernel.name,
        })?;
        let function = self.loaded.kernel(entry.symbol)?;
        Ok((entry, entry.function.get_or_init(|| function)))
    }

    fn check_features<P>(&self, identity: &Identity<P>) -> Result<()> {
        let property = |prefix, name| self.image.properties.get(&*format!("{prefix}{name}"));
        let library = identity.module.split("::").next().unwrap_or_default();
        let Some(built) = property(FEATURES_PROPERTY, library) else {
            return Ok(());
        };
        let set = |list: &'static str| list.split_terminator(',').collect::<BTreeSet<_>>();
        let exempt = set(property(HOST_FEATURES_PROPERTY, "").unwrap_or(&""));
        let differing = &(&set(identity.features) - &exempt) ^ &set(built);
        let kernel = identity.name;
        differing.first().map_or(Ok(()), |feature| {
            Err(Error::DifferentFeatures { kernel, feature })
        })
    }

    /// Has `launch` put one of its kernels on `queue`, and gives the job's number.
    pub fn submit(
        self: &Arc<Self>,
        queue: &Arc<Queue>,
        kernel: &'static str,
        launch: impl FnOnce(&mut dyn Commands) -> Result<()>,
    ) -> Result<u64> {
        let mut users = lock(&self.users);
        let last_job = queue.submit_kernel(self, kernel, launch)?;
        match users
            .iter_mut()
            .find(|user| Arc::ptr_eq(&user.queue, queue))
        {
            Some(user) => {
                (user.last_job, user.kernel) = (last_job, blame(Some(user.kernel), kernel))
            }
            None => users.push(User {
                queue: queue.clone(),
                last_job,
                kernel,
            }),
        }
        Ok(last_job)
    }
}

impl Reporter for Module {
    fn report(&self) {
        let mut users = lock(&self.users);
        // A kernel that is over has written all its news, so that is asked first.
        let finished: Vec<_> = users
            .extract_if(.., |it| it.queue.has_finished(it.last_job))
            .collect();
        if !self.receiver.has_news() {
            return;
        }
        let suspects: Vec<_> = users.drain(..).chain(finished).collect();
        suspects.iter().for_each(|user| user.queue.run_dry());
        let kernel = suspects
            .iter()
            .fold(None, |known, user| Some(blame(known, user.kernel)));
        // SAFETY: every kernel of the program has ended, and the lock keeps out new ones.
        if let Some(panic) = unsafe { self.receiver.drain(kernel.unwrap_or_default()) } {
            self.device.explain(&panic);
            suspects
                .iter()
                .for_each(|user| user.queue.fail(panic.clone()));
        }
    }
}
