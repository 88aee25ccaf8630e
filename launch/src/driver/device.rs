//! A GPU's context, which is opened only when it is needed.
//!
//! libomptarget opens every GPU before `main`, and makes a stream on each. While it is kept from
//! that, it holds placeholders, which are replaced in its own variables when the GPU is opened.

use alloc::vec::Vec;
use core::ffi::{c_int, c_uint};
use core::sync::atomic::{AtomicUsize, Ordering::Release};

use spin::Once;

use crate::cuda::{self, Context, Event, Result, get};
use crate::system::Mutex;

/// What libomptarget has asked of a GPU that is not open.
#[derive(Default)]
struct Requests {
    /// Its variables that hold a placeholder.
    contexts: Vec<&'static AtomicUsize>,
    streams: Vec<(&'static AtomicUsize, c_uint)>,
    limits: Vec<(c_int, usize)>,
}

pub struct Device {
    /// CUDA's number for it.
    pub ordinal: c_int,
    context: Once<Context>,
    requests: Mutex<Requests>,
    spare_events: Mutex<Vec<Event>>,
}

impl Device {
    pub fn new(ordinal: c_int) -> Self {
        Self {
            ordinal,
            context: Once::new(),
            requests: Mutex::default(),
            spare_events: Mutex::default(),
        }
    }

    /// Takes a context that libomptarget has opened.
    pub fn adopt(&self, context: Context) {
        self.context.call_once(|| context);
    }

    /// Stands for the context, and for each stream, until the GPU is opened.
    pub fn placeholder(&self) -> usize {
        &raw const *self as usize
    }

    pub fn is_open(&self) -> bool {
        self.context.is_completed()
    }

    pub fn has_context(&self, context: Context) -> bool {
        self.context.get() == Some(&context) || context.0 == self.placeholder()
    }

    pub fn promise_context(&self, variable: &'static AtomicUsize) {
        variable.store(self.placeholder(), Release);
        self.requests.lock().contexts.push(variable);
    }

    pub fn promise_stream(&self, variable: &'static AtomicUsize, flags: c_uint) {
        variable.store(self.placeholder(), Release);
        self.requests.lock().streams.push((variable, flags));
    }

    pub fn promise_limit(&self, limit: c_int, value: usize) {
        self.requests.lock().limits.push((limit, value));
    }

    /// Opens the GPU if it is not open, and tells `note_stream` of each stream that was promised.
    pub fn open(&self, note_stream: impl Fn(cuda::Stream)) -> Result {
        if self.is_open() {
            return Ok(());
        }
        let requests = self.requests.lock();
        if self.is_open() {
            return Ok(());
        }
        let context = get(|context| cuda::cuDevicePrimaryCtxRetain(context, self.ordinal))?;
        cuda::cuCtxSetCurrent(context)?;
        for &(limit, value) in &requests.limits {
            cuda::cuCtxSetLimit(limit, value)?;
        }
        for &(variable, flags) in &requests.streams {
            let stream = get(|stream| cuda::cuStreamCreate(stream, flags))?;
            note_stream(stream);
            variable.store(stream.0, Release);
        }
        // This publishes the streams to a thread that then finds the real context.
        self.adopt(context);
        for variable in &requests.contexts {
            variable.store(context.0, Release);
        }
        Ok(())
    }

    /// Makes this the thread's current context, if it is open.
    pub fn make_current(&self) -> Result {
        self.context
            .get()
            .copied()
            .map_or(Ok(()), cuda::cuCtxSetCurrent)
    }

    /// An event at the end of `stream`, on which a thread can sleep.
    pub fn record_event(&self, stream: cuda::Stream) -> Result<Event> {
        let spare = self.spare_events.lock().pop();
        let event = spare.map(Ok).unwrap_or_else(|| {
            self.make_current()?;
            get(|event| cuda::cuEventCreate(event, cuda::BLOCKING_EVENT | cuda::UNTIMED_EVENT))
        })?;
        cuda::cuEventRecord(event, stream).map(|()| event)
    }

    pub fn recycle_event(&self, event: Event) {
        self.spare_events.lock().push(event);
    }
}
