//! The reduction over teams. Each team writes its values to a *record* in device memory, and the
//! last team to finish combines the records in the order of the teams' numbers.

use core::ffi::c_void;

use devicertl_abi::environment::{Configuration, LaunchEnvironment22, LaunchEnvironment23};

use super::compiled::{List, Variables};
use super::scratch_pool::{self, ScratchLease};
use crate::arch::{Device, Gpu, Scope, Target};
use crate::debug::stop;
use crate::mapping::storage::team_cell;
use crate::mapping::{self, Rank};
use crate::state::{launch, team};
use crate::sync::{Atomic, wait_with_backoff};

/// A callback of the compiler's that copies or combines between a record and a thread's variables.
/// It takes an array of records, an index in it, and the list of the variables.
pub type RecordFn = unsafe extern "C" fn(*mut c_void, i32, List);

/// The records that meet at each node of the tree, where only the main threads combine.
const FAN_IN: u32 = 16;

team_cell! {
    /// A record's size, which is 0 if the host allocated no buffer.
    kernel_record_bytes: u32
}
team_cell! {
    /// Thread 0 tells the others, across a barrier, where the records are if this team is the last.
    verdict: *mut c_void
}

/// # Safety
/// The main thread calls it with the kernel's own configuration, before the kernel's first barrier.
pub unsafe fn start(kernel: &Configuration) {
    // SAFETY: no other thread reads it before that barrier.
    unsafe { kernel_record_bytes().set(kernel.reduction_record_bytes) }
}

/// At least the size of each reduction's variables in this kernel.
pub fn record_bytes() -> u32 {
    // SAFETY: only `start` writes it.
    unsafe { kernel_record_bytes().get() }
}

/// The distance between records. clang copies a structure as if its record were aligned to 8 bytes.
#[inline(always)]
fn record_stride() -> u32 {
    match record_bytes() {
        bytes @ (1 | 2 | 4) => bytes,
        bytes => bytes.next_multiple_of(8),
    }
}

/// A grid reduction.
///
/// # Invariants
/// The callbacks are the compiler's for `variables`, and `buffer` describes the launch's.
#[derive(Clone, Copy)]
pub struct Grid {
    pub variables: Variables,
    pub buffer: Buffer,
    pub write: RecordFn,
    pub read: RecordFn,
    pub add_from_record: RecordFn,
}

/// How many records the host has room for, which also tells the launch environment's layout.
#[derive(Clone, Copy)]
pub enum Buffer {
    /// LLVM 22's, of a size that the compiler chose.
    Fixed { records: u32 },
    /// LLVM 23's.
    ForEachTeam,
}

/// What the host allocated for this launch. The last team sets both counters back to zero, so the
/// host can give the same memory to the next launch without writing to it.
struct Launch {
    finished: &'static Atomic<u32, Device>,
    lease: &'static Atomic<u32, Device>,
    buffer: *mut c_void,
}

impl Launch {
    #[inline(always)]
    fn get(buffer: Buffer) -> Self {
        // SAFETY: `reduce` checked that the host allocated it, and only teams' atomics change it.
        unsafe {
            match buffer {
                Buffer::Fixed { .. } => {
                    let environment = launch::environment().cast::<LaunchEnvironment22>();
                    Self {
                        finished: Atomic::at(&raw mut (*environment).counters[0]),
                        lease: Atomic::at(&raw mut (*environment).counters[1]),
                        buffer: (*environment).reduction_buffer,
                    }
                }
                // One word serves, since only the tree takes a lease, and it counts in the pool.
                Buffer::ForEachTeam => {
                    let environment = launch::environment().cast::<LaunchEnvironment23>();
                    let word = Atomic::at(&raw mut (*environment).counter);
                    Self {
                        finished: word,
                        lease: word,
                        buffer: (*environment).reduction_buffer,
                    }
                }
            }
        }
    }
}

/// Counts this team's record, and returns whether it was the last of `expected`.
#[inline(always)]
fn arrive(counter: &Atomic<u32, Device>, expected: u32) -> bool {
    // Publishes the record with the count.
    Device::release();
    let is_last = counter.add(1) + 1 == expected;
    if is_last {
        // Takes in the other teams' records.
        Device::acquire();
    }
    is_last
}

impl Grid {
    /// Returns whether this thread has the result, and should combine it into the user's variables.
    ///
    /// # Safety
    /// The invariants hold, and each thread that runs the kernel's body calls it, in every team.
    #[inline(always)]
    pub unsafe fn reduce(self) -> bool {
        if record_bytes() == 0 || matches!(self.buffer, Buffer::Fixed { records: 0 }) {
            stop!("the compiler reserved no buffer for this reduction over teams");
        }
        if team::is_spmd() && !team::was_generic() {
            return self.with_all_threads();
        }
        let has_result = team::is_main_thread() && self.with_main_thread();
        // In a kernel that was made SPMD, every thread runs the code that follows, and openmp-opt
        // guards its stores with barriers. So all threads must get the same answer. Variables on
        // the stack mean that the code is flang's, which has no guards: there only one thread may
        // go on.
        // SAFETY: a list has at least one variable.
        if team::is_spmd() && !Target::is_private(unsafe { self.variables.list.read() }) {
            let (yes, no) = (core::ptr::dangling_mut(), core::ptr::null_mut());
            return !announce(|| if has_result { yes } else { no }).is_null();
        }
        has_result
    }

    /// The records that fit in the launch's buffer. The last needs no padding after it.
    #[inline(always)]
    fn capacity(self) -> u32 {
        let records = match self.buffer {
            Buffer::Fixed { records } => records,
            Buffer::ForEachTeam => Rank::in_grid().count,
        };
        if record_stride() == record_bytes() || records == 0 {
            return records;
        }
        let before_last = u64::from(records - 1) * u64::from(record_bytes());
        (before_last / u64::from(record_stride().max(1))) as u32 + 1
    }

    #[inline(always)]
    fn call(self, callback: RecordFn, records: *mut c_void, index: u32) {
        let offset = index as usize * record_stride() as usize;
        // SAFETY: the callback is the list's, and every caller's index lies in its records.
        unsafe { callback(records.byte_add(offset), 0, self.variables.list) }
    }

    /// Replaces this thread's values by the combination of records `first`, `first + stride`, …
    #[inline(always)]
    fn fold(self, records: *mut c_void, first: u32, stride: u32, end: u32) {
        self.call(self.read, records, first);
        let mut next = first + stride;
        // A load from device memory is slow, so small records are loaded several at a time.
        if self.variables.bytes <= 8 {
            // LLVM 23's kernels have registers to spare, unless they must widen narrow records.
            if matches!(self.buffer, Buffer::ForEachTeam) && self.variables.bytes >= 4 {
                self.add_in_batches::<8>(records, &mut next, stride, end);
            } else {
                self.add_in_batches::<5>(records, &mut next, stride, end);
            }
        }
        if self.variables.bytes <= 32 {
            self.add_in_batches::<2>(records, &mut next, stride, end);
        }
        self.add_in_batches::<1>(records, &mut next, stride, end);
    }

    #[inline(always)]
    fn add_in_batches<const BATCH: u32>(
        self,
        records: *mut c_void,
        next: &mut u32,
        stride: u32,
        end: u32,
    ) {
        while *next + (BATCH - 1) * stride < end {
            for _ in 0..BATCH {
                self.call(self.add_from_record, records, *next);
                *next += stride;
            }
        }
    }

    /// The reduction where each thread has variables of its own, so that all the last team's
    /// threads can help to combine the records.
    #[inline(always)]
    fn with_all_threads(self) -> bool {
        let (grid, threads) = (Rank::in_grid(), Rank::in_block());
        if grid.count == 1 {
            return threads.index == 0;
        }
        let uses_pool = matches!(self.buffer, Buffer::Fixed { .. })
            && grid.count > self.capacity()
            && scratch_pool::has_room(grid.count, record_stride());
        let count = if uses_pool {
            grid.count
        } else {
            grid.count.min(self.capacity())
        };
        let records = announce(|| {
            let launch = Launch::get(self.buffer);
            let records = if uses_pool {
                ScratchLease::for_launch(launch.lease).records()
            } else {
                launch.buffer
            };
            if self.hand_in(&launch, records, count) {
                records
            } else {
                core::ptr::null_mut()
            }
        });
        if records.is_null() {
            return false;
        }
        if threads.index < count {
            self.fold(records, threads.index, threads.count, count);
        }
        // SAFETY: every thread of the last team is here.
        unsafe { self.variables.reduce_in_block(count.min(threads.count)) };
        if threads.index == 0 {
            let launch = Launch::get(self.buffer);
            if uses_pool {
                // SAFETY: every team has arrived, and this one has read the records.
                unsafe { ScratchLease::for_launch(launch.lease).give_back(launch.lease) }
            }
            launch.finished.store(0);
        }
        threads.index == 0
    }

    /// Puts this team's values in one of `count` records, and returns whether it was the last.
    /// With fewer records than teams, later teams add to the records in rounds. A team may wait for
    /// an earlier round, because GPUs start teams in the order of their numbers.
    #[inline(always)]
    fn hand_in(self, launch: &Launch, records: *mut c_void, count: u32) -> bool {
        let grid = Rank::in_grid();
        if grid.index < count {
            self.call(self.write, records, grid.index);
        } else {
            let record = grid.index % self.capacity().max(1);
            wait_with_backoff(512, || launch.finished.load() >= grid.index - record);
            // Takes in the record as the last round left it.
            Device::acquire();
            self.call(self.add_from_record, records, record);
            self.call(self.write, records, record);
        }
        arrive(launch.finished, grid.count)
    }

    /// The reduction where only the main thread has the variables. One thread would take long over
    /// all the records, so the teams form a tree. The last team of each group to arrive combines
    /// the group's records, and writes the result over the first of them.
    #[inline(always)]
    fn with_main_thread(self) -> bool {
        let (grid, launch) = (Rank::in_grid(), Launch::get(self.buffer));
        if grid.count == 1 {
            return true;
        }
        if grid.count <= FAN_IN.min(self.capacity())
            || !scratch_pool::has_room(grid.count, record_stride())
        {
            let count = grid.count.min(self.capacity());
            let is_last = self.hand_in(&launch, launch.buffer, count);
            if is_last {
                self.fold(launch.buffer, 0, 1, count);
                launch.finished.store(0);
            }
            return is_last;
        }
        let lease = ScratchLease::for_launch(launch.lease);
        let (mut level, mut stride, mut counters_below) = (grid, 1, 0);
        while level.count > 1 {
            self.call(self.write, lease.records(), level.index * stride);
            let group = Rank {
                index: level.index / FAN_IN,
                count: level.count.div_ceil(FAN_IN),
            };
            let first = group.index * FAN_IN;
            let members = (level.count - first).min(FAN_IN);
            let counter = lease.counter(counters_below + group.index);
            if !arrive(counter, members) {
                return false;
            }
            counter.store(0);
            self.fold(
                lease.records(),
                first * stride,
                stride,
                (first + members) * stride,
            );
            (level, stride, counters_below) =
                (group, stride * FAN_IN, counters_below + group.count);
        }
        // SAFETY: this team is the root of the tree, so every other has finished with the block.
        unsafe { lease.give_back(launch.lease) };
        true
    }
}

/// Gives every thread of the block what thread 0 decides.
#[inline(always)]
fn announce(decide: impl FnOnce() -> *mut c_void) -> *mut c_void {
    if mapping::thread() == 0 {
        // SAFETY: the others read it only after the barrier.
        unsafe { verdict().publish(decide()) }
    }
    // The verdict, and the records that thread 0 took in, come before the other threads' reads.
    Target::aligned_barrier();
    // SAFETY: thread 0 wrote it before the barrier.
    unsafe { verdict().get() }
}
