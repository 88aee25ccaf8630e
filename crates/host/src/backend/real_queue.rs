//! liboffload's queues and events.

use std::any::Any;
use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use super::interface::{Commands, Function, Marker, Place, Side, Size, Stop};
use super::liboffload::constants::{EVENT_IS_COMPLETE, QUEUE_IS_EMPTY};
use super::liboffload::{Handle, LaunchSize, Offload, program_lists};
use crate::{Error, Result};

/// liboffload waits by sleeping, and waking can take as long as a short kernel. So it is polled first.
const LONGEST_POLL: Duration = Duration::from_millis(50);

/// After this, polling lets other threads have the core.
const LONGEST_SPIN: Duration = Duration::from_micros(200);
/// The most copies of a pattern that liboffload is asked to write, unless the driver has a call for its size.
const SEED_PATTERNS: usize = 1024;

/// The way to one GPU.
#[derive(Clone, Copy)]
pub struct Route {
    pub offload: &'static Offload,
    pub device: Handle,
    /// liboffload's name for the other end of a copy.
    pub host: Handle,
}

impl Route {
    /// Without a `queue`, it waits for the copy's end.
    ///
    /// # Safety
    /// Both sides are valid until then.
    pub unsafe fn copy(self, queue: Handle, to: Side, from: Side, bytes: usize) -> Result<()> {
        let owner = |(place, _)| {
            if place == Place::Host {
                self.host
            } else {
                self.device
            }
        };
        // SAFETY: as the caller promises.
        unsafe {
            self.offload
                .copy(queue, to.1, owner(to), from.1, owner(from), bytes)
        }
    }
}

/// Polls for a while, until `is_done` says so or fails.
fn poll(is_done: impl Fn() -> Result<bool>) {
    let start = Instant::now();
    while matches!(is_done(), Ok(false)) && start.elapsed() < LONGEST_POLL {
        if start.elapsed() > LONGEST_SPIN {
            std::thread::yield_now();
        }
    }
}

pub struct GpuQueue {
    route: Route,
    handle: Handle,
}

impl GpuQueue {
    pub fn new(route: Route) -> Result<Self> {
        let mut handle = Handle::NULL;
        // SAFETY: the device lives as long as the process.
        unsafe { route.offload.create_queue(route.device, &mut handle)? };
        Ok(Self { route, handle })
    }
}

impl Commands for GpuQueue {
    unsafe fn launch(
        &mut self,
        kernel: &Function,
        size: Size,
        words: &[MaybeUninit<u64>],
    ) -> Result<()> {
        let (
            Route {
                offload, device, ..
            },
            _turn,
        ) = (self.route, program_lists());
        let &kernel = kernel
            .downcast_ref()
            .expect("it is a kernel of this device");
        let Size {
            teams,
            threads,
            shared_bytes,
        } = size;
        let size = LaunchSize {
            dimensions: 3,
            teams,
            threads,
            dynamic_shared_bytes: shared_bytes as usize,
        };
        // SAFETY: as the caller promises.
        unsafe { offload.launch(self.handle, device, kernel, words, &size) }
    }

    unsafe fn copy(&mut self, to: Side, from: Side, bytes: usize) -> Result<()> {
        // liboffload cannot queue a copy within the host.
        let is_on_host = [to.0, from.0] == [Place::Host; 2];
        if let Some(stop) = is_on_host.then(|| self.wait()).flatten() {
            return Err(Error::Driver(stop.reason));
        }
        // SAFETY: as the caller promises.
        unsafe {
            self.route.copy(
                if is_on_host {
                    Handle::NULL
                } else {
                    self.handle
                },
                to,
                from,
                bytes,
            )
        }
    }

    unsafe fn fill(&mut self, to: Side, pattern: &[MaybeUninit<u8>], bytes: usize) -> Result<()> {
        let mut filled = match pattern.len() {
            1 | 2 | 4 => bytes,
            size => bytes.min(size * SEED_PATTERNS),
        };
        let (offload, source) = (self.route.offload, pattern.as_ptr().cast());
        // SAFETY: as the caller promises.
        unsafe { offload.fill(self.handle, to.1, pattern.len(), source, filled)? };
        while filled < bytes {
            let (rest, more) = ((to.0, to.1 + filled), filled.min(bytes - filled));
            // SAFETY: both parts lie in the caller's memory, one after the other.
            unsafe { self.copy(rest, to, more)? };
            filled += more;
        }
        Ok(())
    }

    fn record(&mut self) -> Result<Box<dyn Marker>> {
        let (offload, mut handle) = (self.route.offload, Handle::NULL);
        // SAFETY: the queue is live.
        unsafe { offload.create_event(self.handle, &mut handle)? };
        Ok(Box::new(GpuEvent { offload, handle }))
    }

    fn follow(&mut self, marker: &dyn Marker) -> Result<()> {
        let event: &GpuEvent = (marker as &dyn Any)
            .downcast_ref()
            .expect("it is an event of this device");
        // SAFETY: both are live.
        unsafe {
            self.route
                .offload
                .follow_events(self.handle, &event.handle, 1)
        }
    }

    fn wait(&mut self) -> Option<Stop> {
        let offload = self.route.offload;
        poll(|| offload.get(Offload::queue_info, self.handle, QUEUE_IS_EMPTY));
        // SAFETY: the queue is live.
        let error = unsafe { offload.wait(self.handle) }.err()?;
        Some(Stop {
            reason: error.to_string(),
            spoils_device: true,
        })
    }
}

impl Drop for GpuQueue {
    fn drop(&mut self) {
        // SAFETY: nothing uses the queue any more. Only a lost device refuses.
        _ = unsafe { self.route.offload.destroy_queue(self.handle) };
    }
}

struct GpuEvent {
    offload: &'static Offload,
    handle: Handle,
}

impl Marker for GpuEvent {
    fn is_passed(&self, waits: bool) -> Result<bool> {
        let is_complete = || {
            self.offload
                .get(Offload::event_info, self.handle, EVENT_IS_COMPLETE)
        };
        if !waits {
            return is_complete();
        }
        poll(is_complete);
        // SAFETY: the event is live.
        unsafe { self.offload.wait_for_event(self.handle) }.map(|()| true)
    }
}

impl Drop for GpuEvent {
    fn drop(&mut self) {
        // SAFETY: work that waits for it has already been told what to wait for.
        _ = unsafe { self.offload.destroy_event(self.handle) };
    }
}
