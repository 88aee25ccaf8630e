//! Tells the host of a panic, and stops the kernel.
//!
//! Formatting needs indirect calls, registers and stack, and a kernel pays for all that it might
//! call. So the usual panics, a fixed message and an index out of bounds, do without it.

use core::fmt::Write;
use core::panic::{Location, PanicInfo, PanicMessage};
use core::sync::atomic::{Ordering, fence};

use devicertl::arch::{Device, Gpu, Target};
use devicertl::sync::{Atomic, wait_with_backoff};

use crate::abi::{Panic, PanicKind, Text};
use crate::console::{Cursor, LINK, console};
use crate::{grid, println, team};

/// The build inlines this into each caller, where one of the branches is then dead.
#[panic_handler]
fn panic(panic: &PanicInfo) -> ! {
    let location = panic.location().unwrap_or(Location::caller());
    match panic.message().as_str() {
        Some(message) => fixed(message, location),
        None => formatted(&panic.message(), location),
    }
}

#[cold]
#[inline(never)]
#[unsafe(export_name = "__devicertl_fixed_panic")]
fn fixed(message: &str, location: &Location) -> ! {
    if console().is_none() {
        under_c(&message, location);
    }
    report(location, |panic| {
        fill(&mut panic.message, |text| text.push(message));
    })
}

#[cold]
#[inline(never)]
fn formatted(message: &PanicMessage, location: &Location) -> ! {
    if console().is_none() {
        under_c(message, location);
    }
    report(location, |panic| {
        fill(&mut panic.message, |text| _ = write!(text, "{message}"));
    })
}

/// Takes the place of `core::panicking::panic_bounds_check`, and leaves the formatting to the host.
#[cold]
#[inline(never)]
#[unsafe(export_name = "__devicertl_out_of_bounds")]
fn out_of_bounds(index: usize, length: usize, location: &Location) -> ! {
    if console().is_none() {
        under_c(
            &format_args!("index out of bounds: the len is {length} but the index is {index}"),
            location,
        );
    }
    report(location, |panic| {
        (panic.kind, panic.index, panic.length) = (PanicKind::OUT_OF_BOUNDS, index, length);
    })
}

/// Reports a panic in code that a C program called: it prints and traps, as a failed `assert` does.
fn under_c(message: &dyn core::fmt::Display, location: &Location) -> ! {
    println!(
        "thread {} of team {} panicked at {location}: {message}",
        team::thread(),
        team::index()
    );
    Target::trap()
}

#[inline(always)]
fn report(location: &Location, describe: impl FnOnce(&mut Panic)) -> ! {
    // SAFETY: both are parts of a static that threads only use atomically.
    let (reporter, reported) = unsafe {
        (
            Atomic::<u64, Device>::at(&raw mut LINK.reporter),
            Atomic::<u32, Device>::at(&raw mut LINK.reported),
        )
    };
    let me = grid::thread() as u64 + 1;
    let first = reporter.compare_and_swap(0, me);
    if let (0, Some(console)) = (first, console()) {
        // SAFETY: only the first thread to panic gets here, once.
        let panic = unsafe { &mut (*console).panic };
        panic.kind = PanicKind::MESSAGE;
        (panic.team, panic.thread) = (team::index() as u32, team::thread() as u32);
        (panic.line, panic.column) = (location.line(), location.column());
        fill(&mut panic.file, |text| text.push(location.file()));
        describe(panic);
    }
    // This thread is here a second time if formatting its message panicked.
    if first == 0 || first == me {
        // Sends the report to the host's memory before any thread stops the kernel.
        fence(Ordering::SeqCst);
        reported.store(1);
    }
    if Target::LOCKSTEP {
        // A reporter in this wavefront must be through before its neighbours start to wait.
        Target::sync_lanes(Target::active_lanes());
    }
    wait_with_backoff(1000, || reported.load() != 0);
    stop()
}

#[inline(always)]
fn fill<const N: usize>(text: &mut Text<N>, write: impl FnOnce(&mut Cursor)) {
    // SAFETY: the text is borrowed for as long as the cursor lives.
    let mut cursor = unsafe { Cursor::new(text.bytes.as_mut_ptr(), N) };
    write(&mut cursor);
    text.length = cursor.length;
}

#[cfg(target_arch = "nvptx64")]
fn stop() -> ! {
    Target::trap()
}

/// liboffload aborts the process when an AMD kernel traps, so only this wavefront ends.
#[cfg(target_arch = "amdgpu")]
fn stop() -> ! {
    core::arch::amdgpu::endpgm()
}
