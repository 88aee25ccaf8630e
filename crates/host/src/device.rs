//! Counting, choosing and using devices.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{fmt, ptr};

use devicertl_simulator::Model;

use crate::backend::{self, Backend, Found};
use crate::info::tidy_uid;
use crate::queue::Queue;
use crate::{DeviceInfo, Error, Result, Stream, lock};

static GPUS: LazyLock<Result<Vec<State>>> =
    LazyLock::new(|| Ok(backend::gpus()?.into_iter().map(State::new).collect()));
static VIRTUAL_GPUS: [OnceLock<Result<State>>; Model::ALL.len()] = [const { OnceLock::new() }; _];

/// A GPU or a virtual GPU. All handles to a device share its state, and may be used by any thread.
#[derive(Clone, Copy)]
pub struct Device(&'static State);

struct State {
    info: DeviceInfo,
    backend: Box<dyn Backend>,
    /// The failure after which the driver takes no more work.
    spoiled_by: Mutex<Option<Error>>,
    /// The stream of the calls that wait, which hold its lock.
    turns: Mutex<Option<Stream>>,
    zeroing_queue: OnceLock<Arc<Queue>>,
}

impl State {
    fn new((info, backend): Found) -> Self {
        Self {
            info,
            backend,
            spoiled_by: Mutex::default(),
            turns: Mutex::default(),
            zeroing_queue: OnceLock::new(),
        }
    }
}

impl Device {
    /// This machine's GPUs, by index. If there are none, the error says why.
    ///
    /// The first call that needs a real GPU loads the drivers and liboffload.
    pub fn gpus() -> Result<Vec<Self>> {
        Ok(GPUS
            .as_ref()
            .map_err(Error::clone)?
            .iter()
            .map(Self)
            .collect())
    }

    /// The number of GPUs in this machine, which may be 0. Virtual GPUs are not counted.
    pub fn count() -> Result<usize> {
        Ok(Self::gpus_or_none()?.len())
    }

    /// The virtual GPUs: `virtual32`, `virtual64` and `virtual32-amd`. They need no driver.
    pub fn virtual_gpus() -> Result<Vec<Self>> {
        Model::ALL.into_iter().map(Self::virtual_gpu).collect()
    }

    /// The first GPU, or `virtual32` on a machine that has none.
    pub fn any() -> Result<Self> {
        match Self::gpus_or_none()?.first() {
            Some(&gpu) => Ok(gpu),
            None => Self::virtual_gpu(Model::Nvidia32),
        }
    }

    /// The GPU with this index. The error lists the devices that there are.
    pub fn by_index(index: usize) -> Result<Self> {
        Self::gpus()?
            .get(index)
            .copied()
            .ok_or_else(|| Self::missing(index))
    }

    /// The device with this [UID](DeviceInfo::uid). The error lists the devices that there are.
    pub fn by_uid(uid: &str) -> Result<Self> {
        if let Some(model) = Model::ALL.into_iter().find(|model| model.name() == uid) {
            return Self::virtual_gpu(model);
        }
        let found = Self::gpus_or_none()?
            .into_iter()
            .find(|gpu| gpu.info().uid == tidy_uid(uid));
        found.ok_or_else(|| Self::missing(uid))
    }

    /// The device that a user named: by index, by UID, or as `any`.
    ///
    /// ```
    /// # use devicertl_host::Device;
    /// assert_eq!(Device::choose("virtual64")?.info().warp_width, 64);
    /// let error = Device::choose("virtual48").unwrap_err();
    /// assert!(error.to_string().contains("virtual64"));
    /// # Ok::<(), devicertl_host::Error>(())
    /// ```
    pub fn choose(name: &str) -> Result<Self> {
        match name.parse() {
            Ok(index) => Self::by_index(index),
            Err(_) if name == "any" => Self::any(),
            Err(_) => Self::by_uid(name),
        }
    }

    /// What the device is.
    pub fn info(self) -> &'static DeviceInfo {
        &self.0.info
    }

    fn virtual_gpu(model: Model) -> Result<Self> {
        let state = VIRTUAL_GPUS[model as usize]
            .get_or_init(|| backend::virtual_gpu(model).map(State::new));
        state.as_ref().map(Self).map_err(Error::clone)
    }

    /// A GPU that is there but cannot be used is still an error.
    fn gpus_or_none() -> Result<Vec<Self>> {
        match Self::gpus() {
            Err(Error::NoGpu { .. }) => Ok(Vec::new()),
            other => other,
        }
    }

    fn missing(wanted: impl ToString) -> Error {
        let devices = [Self::gpus(), Self::virtual_gpus()]
            .into_iter()
            .flatten()
            .flatten();
        Error::NoSuchDevice {
            wanted: wanted.to_string(),
            devices: devices.map(|device| device.info().clone()).collect(),
        }
    }

    /// The way to the device, while it takes work.
    pub(crate) fn backend(self) -> Result<&'static dyn Backend> {
        match &*lock(&self.0.spoiled_by) {
            None => Ok(&*self.0.backend),
            Some(cause) => Err(Error::Spoiled {
                device: self.info().to_string(),
                cause: Box::new(cause.clone()),
            }),
        }
    }

    pub(crate) fn spoil(self, cause: &Error) {
        lock(&self.0.spoiled_by).get_or_insert_with(|| cause.clone());
    }

    /// Names a panic as the cause, if its trap has spoiled the device.
    pub(crate) fn explain(self, panic: &Error) {
        if let Some(cause @ Error::Fault { .. }) = &mut *lock(&self.0.spoiled_by) {
            *cause = panic.clone();
        }
    }

    /// Has `work` put jobs on the device's own stream, and waits for them.
    pub(crate) fn in_turn(self, work: impl FnOnce(&Stream) -> Result<()>) -> Result<()> {
        let mut turn = lock(&self.0.turns);
        let stream = match &mut *turn {
            Some(stream) => stream,
            none => none.insert(self.stream()?),
        };
        let queued = work(stream);
        stream.wait().and(queued)
    }

    pub(crate) fn zeroing_queue(self) -> Result<&'static Queue> {
        if let Some(queue) = self.0.zeroing_queue.get() {
            return Ok(queue);
        }
        let queue = Queue::new(self)?;
        Ok(self.0.zeroing_queue.get_or_init(|| queue))
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.info().fmt(formatter)
    }
}
