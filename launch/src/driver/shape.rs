//! Chooses the teams and threads of a launch for which the user named neither.
//!
//! OpenMP leaves that to the implementation, so a poor choice can cost time but not correctness.
//! A *wave* is as many teams as the device holds at once, given the kernel's registers and
//! team-shared memory.

use devicertl_abi::launch_hint::{LaunchHint, Work};

use super::device::Device;
use crate::cuda::device_attribute::{MULTIPROCESSORS, THREADS_PER_MULTIPROCESSOR};
use crate::cuda::{self, Address, Function, Result, get};

const WARP: u64 = 32;
/// Small teams pack well at any number of registers, and free their place soon.
const LOOP_THREADS: u64 = 128;
/// Each team of a reduction writes a record and counts itself, so those are larger.
const REDUCTION_THREADS: u64 = 256;
/// The count of an empty loop may have wrapped around, and would ask for the largest grid.
const TOO_MANY_TRIPS: u64 = 1 << 31;

/// What a kernel's shapes on one device follow from.
#[derive(Clone, Copy)]
pub struct Facts {
    hint: LaunchHint,
    multiprocessors: u64,
    /// The threads that the device holds at once, if nothing else limits them.
    device_threads: u64,
    /// The teams of [`LOOP_THREADS`] in a wave, or for a reduction those of [`REDUCTION_THREADS`].
    wave: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shape {
    pub teams: u64,
    pub threads: u64,
}

/// Reads on a stream of its own, so that it waits for no kernel.
fn read_hint(address: Address) -> Result<LaunchHint> {
    let mut words = [0; 6];
    let stream = get(|stream| cuda::cuStreamCreate(stream, cuda::NON_BLOCKING_STREAM))?;
    let (to, bytes) = (words.as_mut_ptr().cast(), size_of_val(&words));
    // SAFETY: `words` has room, and outlives the wait below.
    let copied = unsafe { cuda::cuMemcpyDtoHAsync_v2(to, address, bytes, stream) };
    let waited = cuda::cuStreamSynchronize(stream);
    cuda::cuStreamDestroy_v2(stream)?;
    copied.and(waited).map(|()| LaunchHint::from_words(words))
}

impl Facts {
    /// `hint` is the address of `kernel`'s [`LaunchHint`].
    pub fn ask(device: &Device, kernel: Function, hint: Address) -> Result<Self> {
        let hint = read_hint(hint)?;
        let threads = if hint.work == Work::REDUCTION {
            REDUCTION_THREADS
        } else {
            LOOP_THREADS
        };
        let resident = get(|teams| {
            cuda::cuOccupancyMaxActiveBlocksPerMultiprocessor(teams, kernel, threads as u32, 0)
        })?;
        let attribute =
            |which| get(|value| cuda::cuDeviceGetAttribute(value, which, device.ordinal));
        let multiprocessors = u64::from(attribute(MULTIPROCESSORS)?);
        Ok(Self {
            hint,
            multiprocessors,
            device_threads: multiprocessors * u64::from(attribute(THREADS_PER_MULTIPROCESSOR)?),
            wave: multiprocessors * u64::from(resident.max(1)),
        })
    }

    /// `None` leaves the choice to libomptarget.
    pub fn shape(&self, trips: u64) -> Option<Shape> {
        if !(1..TOO_MANY_TRIPS).contains(&trips) {
            return None;
        }
        let Shape { teams, threads } = match self.hint.work {
            Work::LOOP => self.for_loop(trips)?,
            Work::REDUCTION => self.for_reduction(trips),
            // One warp reduces without team-shared memory, and its unrolled loop needs no more threads.
            Work::REDUCED_ROWS => self.for_rows(trips, WARP)?,
            // Smaller teams could not use all of a multiprocessor's threads.
            Work::ROWS => self.for_rows(trips, 2 * WARP)?,
            _ => return None,
        };
        let threads = threads + u64::from(self.hint.main_threads);
        Some(Shape {
            teams: teams.max(1),
            threads: threads.min(self.hint.max_threads.into()),
        })
    }

    /// Many short-lived teams: the hardware balances them, and no long last wave runs half empty.
    /// But it starts only so many in a microsecond, so a team must have enough to do.
    fn for_loop(&self, trips: u64) -> Option<Shape> {
        const BYTES_PER_THREAD: u64 = 48;
        // Globalized variables fit a team's shared stack best in libomptarget's small teams.
        if self.hint.calls != 0 && trips < self.device_threads {
            return None;
        }
        let threads = self.spread(trips, LOOP_THREADS);
        let one_each = trips.div_ceil(threads);
        let teams = match u64::from(self.hint.bytes_per_iteration) {
            // Iterations may take long and differ, so it pays to balance more of them.
            0 => one_each.div_ceil(2).clamp(4 * self.wave, 32 * self.wave),
            bytes => {
                let iterations = (BYTES_PER_THREAD / bytes).next_power_of_two().clamp(2, 16);
                one_each.div_ceil(iterations).max(self.wave)
            }
        };
        Some(Shape {
            teams: teams.min(one_each),
            threads,
        })
    }

    /// At most a wave, since each team pays for a reduction. A loop that only reads is unrolled with
    /// its loads in flight together, so half of the device's threads serve it for longer.
    fn for_reduction(&self, trips: u64) -> Shape {
        let threads = self.spread(trips, REDUCTION_THREADS);
        let one_each = trips.div_ceil(threads);
        let iterations = if self.hint.stores != 0 { 4 } else { 32 };
        let half_of_device = self.device_threads / 2 / REDUCTION_THREADS;
        let teams = one_each.div_ceil(iterations).max(half_of_device);
        Shape {
            teams: teams.min(self.wave).min(one_each),
            threads,
        }
    }

    /// With few rows, large teams fill the device. With many, small ones waste less on barriers.
    fn for_rows(&self, rows: u64, small_team: u64) -> Option<Shape> {
        let half_of_device = self.device_threads / 2;
        if rows * REDUCTION_THREADS <= half_of_device {
            return Some(Shape {
                teams: rows,
                threads: REDUCTION_THREADS,
            });
        }
        let teams = rows.min(self.device_threads / 8);
        (rows * 2 * WARP >= half_of_device).then_some(Shape {
            teams,
            threads: small_team,
        })
    }

    /// The threads of a team, up to `most`, with which a short loop still reaches every multiprocessor.
    fn spread(&self, trips: u64, most: u64) -> u64 {
        let share = trips.div_ceil(self.multiprocessors);
        share.next_power_of_two().clamp(WARP, most)
    }
}
