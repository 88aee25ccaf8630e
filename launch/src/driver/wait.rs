//! Waiting for the device: a short spin, since waking a thread takes longer than many kernels, and then sleep.

use core::sync::atomic::Ordering::{Acquire, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicU32};
use core::time::Duration;

use crate::cuda::{self, Error, Event, Result, Stream, get};
use crate::settings::{WaitPolicy, settings};
use crate::system::{Mutex, now};

/// After this long, a spinning thread offers its core to any other that can run.
const YIELD_AFTER: Duration = Duration::from_micros(50);
/// Waking costs some tens of microseconds, which is about 1% of a wait this long.
const SLEEP_AFTER: Duration = Duration::from_millis(4);
const NAP_MICROSECONDS: u32 = 100;

/// It is set when an image is loaded, which libomptarget orders before its launches.
static MAY_PRINT: AtomicBool = AtomicBool::new(false);

/// Polls for no longer than `limit` and the wait policy allow. Returns whether `is_done` said so.
pub fn spin(limit: Duration, mut is_done: impl FnMut() -> Result<bool>) -> Result<bool> {
    let start = now();
    while !is_done()? {
        let waited = now() - start;
        if waited >= limit || settings().wait_policy == WaitPolicy::Passive {
            return Ok(false);
        }
        if waited >= YIELD_AFTER {
            // SAFETY: it has no precondition.
            unsafe { libc::sched_yield() };
        }
    }
    Ok(true)
}

fn spin_limit() -> Duration {
    match settings().wait_policy {
        WaitPolicy::Active => Duration::MAX,
        _ => SLEEP_AFTER,
    }
}

/// The answer of one of the driver's queries.
pub fn is_ready(query: Result) -> Result<bool> {
    match query {
        Err(Error::NOT_READY) => Ok(false),
        other => other.map(|()| true),
    }
}

/// A word of pinned memory that a stream counts up, which the host can watch without calling the driver.
#[derive(Default)]
pub struct Signal(Mutex<(Option<&'static AtomicU32>, u32)>);

impl Signal {
    /// Returns a test of whether the work that is now on `stream` is over, if the driver can signal.
    fn request(&self, stream: Stream) -> Option<impl Fn() -> bool> {
        let (word, count) = &mut *self.0.lock();
        if word.is_none() {
            let address = get(|it| cuda::cuMemAllocHost_v2(it, size_of::<u32>())).ok()?;
            // SAFETY: the memory is aligned, is never freed, and is this signal's alone.
            word.insert(unsafe { AtomicU32::from_ptr(address as _) })
                .store(*count, Relaxed);
        }
        *count = count.wrapping_add(1);
        let (word, count) = ((*word)?, *count);
        cuda::cuStreamWriteValue32_v2(stream, word.as_ptr() as usize, count, 0).ok()?;
        // The device writes the word after all that the work has written.
        Some(move || word.load(Acquire).wrapping_sub(count).cast_signed() >= 0)
    }
}

/// Waits for the work on `stream`. `sleep` is called to wait for it without spinning.
pub fn for_stream(stream: Stream, signal: &Signal, sleep: impl FnOnce() -> Result) -> Result {
    let policy = settings().wait_policy;
    let has_signalled = (policy != WaitPolicy::Passive)
        .then(|| signal.request(stream))
        .flatten();
    let mut limit = spin_limit();
    if let Some(has_signalled) = has_signalled {
        if spin(SLEEP_AFTER, || Ok(has_signalled()))? {
            return print_output(stream);
        }
        limit -= SLEEP_AFTER;
    }
    // A kernel that fails never signals, so the driver is asked too.
    if !spin(limit, || is_ready(cuda::cuStreamQuery(stream)))? {
        sleep()?;
    }
    print_output(stream)
}

/// Notes that an image has been loaded whose kernels may call `printf`.
pub fn expect_output() {
    MAY_PRINT.store(true, Relaxed);
}

/// Prints what the kernels on a stream that has finished have written, which a query does not.
pub fn print_output(stream: Stream) -> Result {
    match MAY_PRINT.load(Relaxed) {
        true => cuda::cuStreamSynchronize(stream),
        false => Ok(()),
    }
}

/// Waits for an event that was made with [`cuda::BLOCKING_EVENT`].
pub fn for_event(event: Event) -> Result {
    spin(spin_limit(), || is_ready(cuda::cuEventQuery(event)))?;
    cuda::cuEventSynchronize(event)
}

/// Waits for something that another host thread does.
pub fn until(is_done: impl Fn() -> bool) {
    let _ = spin(spin_limit(), || Ok(is_done()));
    while !is_done() {
        // SAFETY: it has no precondition.
        unsafe { libc::usleep(NAP_MICROSECONDS) };
    }
}
