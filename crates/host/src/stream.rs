//! Launches and copies that return at once.

use std::fmt;
use std::sync::Arc;

use devicertl_kernel::{Element, Kernel};

use crate::backend::Marker;
use crate::hazards::in_order;
use crate::queue::Queue;
use crate::{Arguments, Device, Program, Result, Shape, Slice, SliceMut};

/// Work that a device does in order, while the host and other streams go on.
///
/// ```
/// # use devicertl_host::Device;
/// let device = Device::any()?;
/// let (stream, mut on_device) = (device.stream()?, device.zeros::<u32>(4)?);
/// let mut on_host = device.pinned::<u32>(4)?;
/// stream.fill(on_device.slice_mut(2..), 7)?;
/// stream.copy(&mut on_host, &on_device)?;
/// assert_eq!(on_host.as_slice()?, [0, 0, 7, 7]);
/// # Ok::<(), devicertl_host::Error>(())
/// ```
///
/// Each buffer remembers the work that uses it. Whatever else reads or writes those elements waits for
/// that work: another stream, the host, or the buffer's drop. So results are those of the order of the
/// calls, and it is safe to leak a stream. Only [`Pinned`](crate::Pinned) memory of the host's takes part:
///
/// ```compile_fail,E0277
/// # let device = devicertl_host::Device::any().unwrap();
/// let mut buffer = device.zeros::<u8>(1).unwrap();
/// device.stream().unwrap().copy(&mut buffer, &[1_u8][..]);
/// ```
///
/// The first call that waits for a kernel returns its failure, and prints what it printed. A virtual
/// GPU does the work before a call returns.
pub struct Stream(pub(crate) Arc<Queue>);

/// A point in a stream's work.
pub struct Event {
    queue: Arc<Queue>,
    marker: Box<dyn Marker>,
    job: u64,
}

impl Device {
    /// A new stream.
    pub fn stream(self) -> Result<Stream> {
        Queue::new(self).map(Stream)
    }
}

impl Stream {
    /// Queues `kernel`, as [`Program::launch`] runs it. It waits only if the kernel has a
    /// [`Reduction`](devicertl_kernel::Reduction), whose result the host needs.
    pub fn launch<P>(
        &self,
        program: &Program,
        kernel: Kernel<P>,
        shape: Shape,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        program.queue(&self.0, kernel, shape, arguments)
    }

    /// Queues a copy between buffers of the same length, each on this device or pinned for it.
    pub fn copy<'a, T: Element>(
        &self,
        to: impl Into<SliceMut<'a, T>>,
        from: impl Into<Slice<'a, T>>,
    ) -> Result<()> {
        let (to, from) = (to.into().0, from.into());
        to.check_length(from.len())?;
        let accesses = [
            to.access_by(self.0.device, true)?,
            from.access_by(self.0.device, false)?,
        ];
        let copy = || {
            // SAFETY: the borrows keep the two apart now, and the hazards keep them until it is over.
            self.0
                .submit(|commands| unsafe { commands.copy(to.side(), from.side(), to.bytes()) })
        };
        if to.bytes() == 0 {
            Ok(())
        } else {
            in_order(&self.0, &accesses, copy)
        }
    }

    /// Queues setting every element to `value`.
    pub fn fill<'a, T: Element>(&self, to: impl Into<SliceMut<'a, T>>, value: T) -> Result<()> {
        // SAFETY: a value's bytes may be viewed as possibly uninitialised ones.
        let pattern =
            unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        let to = to.into().0;
        let access = to.access_by(self.0.device, true)?;
        let fill = || {
            self.0.submit(|commands| {
                // SAFETY: the hazards keep the memory until it is over.
                unsafe { commands.fill(to.side(), pattern, to.bytes()) }
            })
        };
        if to.bytes() == 0 {
            Ok(())
        } else {
            in_order(&self.0, &[access], fill)
        }
    }

    /// Marks the end of the work so far.
    pub fn record(&self) -> Result<Event> {
        let (marker, job) = self.0.record()?;
        Ok(Event {
            queue: self.0.clone(),
            marker,
            job,
        })
    }

    /// Has this stream's later work wait for `event`. For an event of another device, the host waits.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        match event.queue.device == self.0.device {
            true => self
                .0
                .submit(|commands| commands.follow(&*event.marker))
                .map(drop),
            false => event.wait(),
        }
    }

    /// Waits for all the work so far.
    pub fn wait(&self) -> Result<()> {
        self.0.wait()
    }
}

/// Waits for its work.
impl Drop for Stream {
    fn drop(&mut self) {
        self.0.finish();
    }
}

impl Event {
    /// Waits for the work before it.
    pub fn wait(&self) -> Result<()> {
        self.look(true).map(drop)
    }

    /// Whether the work before it is over.
    pub fn is_done(&self) -> Result<bool> {
        self.look(false)
    }

    fn look(&self, waits: bool) -> Result<bool> {
        let is_passed = self.marker.is_passed(waits);
        match is_passed {
            Ok(true) => self.queue.note_finished(self.job),
            Ok(false) => return Ok(false),
            // The stream knows more of the failure.
            Err(_) => self.queue.finish(),
        }
        self.queue.outcome().and(is_passed)
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Stream({})", self.0.device.info())
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Event({})", self.queue.device.info())
    }
}
