//! Records each construct, launch and copy for `devicertl profile`, when that has started the program.
//!
//! | record | fields |
//! |---|---|
//! | `process` | its id, its rank or nothing |
//! | `site` | its number, the kind of construct, the kernel's symbol, the source location |
//! | `construct` | site, thread, start, end, whether it ran on the device |
//! | `launch` | its number, site, device, stream, teams, threads, registers, stack bytes, teams that a multiprocessor holds, multiprocessors, threads that one holds |
//! | `kernel` | the launch's number, start, length |
//! | `copy` | site, thread, whether to the device, host address, bytes, start, end, the variable |
//!
//! Times are in nanoseconds. What the device does not say is 0.

mod clock;
mod log;

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::ffi::c_int;
use core::time::Duration;

use devicertl_abi::host::Entry;

use crate::construct::{Construct, Kind};
use crate::cuda::{self, Function, Launch, Result, device_attribute, function_attribute, get};
use crate::settings::settings;
use crate::system::{Mutex, is_forked, now, string};
use clock::Clock;
use log::Log;

/// Kernels' times are read in batches of this many.
const BATCH: usize = 256;

static PROFILE: Mutex<Option<Profile>> = Mutex::new(None);

struct Profile {
    log: Log,
    /// Each kernel's symbol, by the address that stands for it on the host.
    kernels: BTreeMap<usize, String>,
    /// The number of each directive, by what tells it from the others.
    sites: BTreeMap<[usize; 3], usize>,
    launches: u64,
    clocks: BTreeMap<c_int, Option<Clock>>,
}

pub fn is_on() -> bool {
    settings().profile.is_some() && !is_forked()
}

fn with<R>(record: impl FnOnce(&mut Profile) -> R) -> Option<R> {
    let folder = settings().profile.filter(|_| is_on())?;
    Some(record(PROFILE.lock().get_or_insert_with(|| Profile {
        log: Log::create(folder),
        kernels: BTreeMap::new(),
        sites: BTreeMap::new(),
        launches: 0,
        clocks: BTreeMap::new(),
    })))
}

fn thread() -> i64 {
    // SAFETY: it has no precondition.
    unsafe { libc::syscall(libc::SYS_gettid) }
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos() as u64
}

impl Profile {
    /// The number of a directive, or of all that happens outside one.
    fn site(&mut self, construct: Option<&Construct>) -> usize {
        // Without `-g`, all directives share one ident, but each has its own map types.
        let key = construct.map_or([0; 3], |it| match it.kind {
            Kind::Region => [0, it.region, 0],
            kind => [
                kind as usize,
                it.ident as usize,
                it.arguments.types as usize,
            ],
        });
        let next = self.sites.len();
        *self.sites.entry(key).or_insert_with(|| {
            let kind = match construct.map(|it| it.kind) {
                Some(Kind::Region) => "target",
                Some(Kind::EnterData) => "enter data",
                Some(Kind::ExitData) => "exit data",
                Some(Kind::Update) => "update",
                None => "runtime",
            };
            let kernel = construct.and_then(|it| self.kernels.get(&it.region));
            let kernel = kernel.map_or("", String::as_str);
            let source = construct.map(Construct::source).unwrap_or_default();
            self.log.write("site", &[&next, &kind, &kernel, &source]);
            next
        })
    }

    fn report_kernels(&mut self, batch: usize) {
        let clocks = self.clocks.values_mut().flatten();
        for clock in clocks.filter(|clock| clock.pending() >= batch) {
            while let Some((launch, start, length)) = clock.next_ended() {
                self.log.write("kernel", &[&launch, &start, &length]);
            }
        }
    }
}

/// # Safety
/// The entries are the linker's.
pub unsafe fn note_kernels(entries: &[Entry]) {
    with(|profile| {
        for entry in entries
            .iter()
            .filter(|it| it.bytes == 0 && !it.address.is_null())
        {
            // SAFETY: as the caller promises.
            profile
                .kernels
                .insert(entry.address as usize, unsafe { string(entry.name) });
        }
    });
}

/// Calls `run`, which runs the construct and says whether that was on the device.
pub fn construct(construct: &Construct, run: impl FnOnce() -> bool) {
    let start = is_on().then(now);
    let is_offloaded = u8::from(run());
    let Some(start) = start else { return };
    let (start, end) = (nanoseconds(start), nanoseconds(now()));
    with(|profile| {
        let site = profile.site(Some(construct));
        profile.log.write(
            "construct",
            &[&site, &thread(), &start, &end, &is_offloaded],
        );
        profile.report_kernels(BATCH);
    });
}

/// Records a copy that was asked for at `start`.
pub fn copy(is_to_device: bool, host: usize, bytes: usize, start: Duration) {
    let (construct, start, end) = (Construct::current(), nanoseconds(start), nanoseconds(now()));
    let variable = construct.map(|it| it.variable_at(host)).unwrap_or_default();
    with(|profile| {
        let (site, is_to_device) = (profile.site(construct.as_ref()), u8::from(is_to_device));
        profile.log.write(
            "copy",
            &[
                &site,
                &thread(),
                &is_to_device,
                &host,
                &bytes,
                &start,
                &end,
                &variable,
            ],
        );
    });
}

/// Calls `start`, which makes the launch in the current context.
pub fn launch(
    device: c_int,
    kernel: Function,
    launch: &Launch,
    start: impl FnOnce() -> Result,
) -> Result {
    if !is_on() {
        return start();
    }
    let product = |sizes: [u32; 3]| sizes.map(u64::from).iter().product::<u64>();
    let (teams, threads) = (product(launch.teams), product(launch.threads));
    let of_kernel =
        |which| get(|value| cuda::cuFuncGetAttribute(value, which, kernel)).unwrap_or(0);
    let of_device =
        |which| get(|value| cuda::cuDeviceGetAttribute(value, which, device)).unwrap_or(0);
    let resident = get(|teams| {
        let shared_bytes = launch.shared_bytes as usize;
        cuda::cuOccupancyMaxActiveBlocksPerMultiprocessor(
            teams,
            kernel,
            threads as u32,
            shared_bytes,
        )
    });
    let timing = with(|profile| {
        let site = profile.site(Construct::current().as_ref());
        profile.launches += 1;
        profile.log.write(
            "launch",
            &[
                &profile.launches,
                &site,
                &device,
                &launch.stream.0,
                &teams,
                &threads,
                &of_kernel(function_attribute::REGISTERS),
                &of_kernel(function_attribute::LOCAL_BYTES),
                &resident.unwrap_or(0),
                &of_device(device_attribute::MULTIPROCESSORS),
                &of_device(device_attribute::THREADS_PER_MULTIPROCESSOR),
            ],
        );
        let clock = profile
            .clocks
            .entry(device)
            .or_insert_with(|| Clock::new(launch.stream).ok());
        Some((profile.launches, clock.as_mut()?.events().ok()?))
    });
    let Some((number, events)) = timing.flatten() else {
        return start();
    };
    cuda::cuEventRecord(events[0], launch.stream)?;
    start()?;
    cuda::cuEventRecord(events[1], launch.stream)?;
    with(|profile| {
        profile
            .clocks
            .get_mut(&device)?
            .as_mut()
            .map(|it| it.add(number, events))
    });
    Ok(())
}

/// Writes out all that is known.
pub fn flush() {
    with(|profile| {
        profile.report_kernels(0);
        profile.log.flush();
    });
}
