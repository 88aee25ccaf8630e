//! Waiting for the device: a short spin, since waking a thread takes longer than many kernels, and then sleep.

use core::time::Duration;

use crate::cuda::{self, Error, Event, Result, Stream};
use crate::settings::{WaitPolicy, settings};
use crate::system::now;

/// After this long, a spinning thread offers its core to any other that can run.
const YIELD_AFTER: Duration = Duration::from_micros(50);
/// Waking costs some tens of microseconds, which is about 1% of a wait this long.
const SLEEP_AFTER: Duration = Duration::from_millis(4);
const NAP_MICROSECONDS: u32 = 100;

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

/// Waits for the work on `stream`. `sleep` is called to wait for it without spinning.
pub fn for_stream(stream: Stream, sleep: impl FnOnce() -> Result) -> Result {
    if !spin(spin_limit(), || is_ready(cuda::cuStreamQuery(stream)))? {
        sleep()?;
    }
    // This is what prints the kernels' output.
    cuda::cuStreamSynchronize(stream)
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
