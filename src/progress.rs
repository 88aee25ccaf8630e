//! Signs of life during long work.
//!
//! They are whole lines, because the compiler writes to the same terminal and would garble a spinner.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(5);

/// Does `work`. If that is slow and someone is watching, says now and then that it goes on.
pub fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    let start = Instant::now();
    let report = || {
        eprintln!(
            "devicertl: still {activity} ({} s)",
            start.elapsed().as_secs()
        )
    };
    repeat_during(INTERVAL, report, work)
}

fn repeat_during<T>(interval: Duration, report: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                report();
            }
        });
        work()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_work_is_reported_again_and_again() {
        let (reports, received) = mpsc::channel();
        let report = || reports.send(()).unwrap();
        let count = repeat_during(Duration::from_millis(1), report, || {
            received.iter().take(3).count()
        });
        assert_eq!(count, 3);
    }

    #[test]
    fn quick_work_is_not_reported() {
        repeat_during(Duration::from_secs(3600), || panic!("reported"), || ());
    }
}
