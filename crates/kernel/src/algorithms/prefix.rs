//! A scan that reads and writes each element once.
//!
//! Teams take tiles in order. Each publishes its tile's total, and then looks back over earlier
//! tiles' totals until it finds one that already includes all before it (Merrill and Garland's
//! decoupled look-back). A team waits only for teams that have started.

use core::mem::MaybeUninit;

use devicertl::arch::{Gpu, LaneMask, MIN_WARP_WIDTH, Target};
use devicertl::sync::warp::{broadcast, frozen, map_pieces, shuffle};

use super::unrolled::unrolled;
use crate::{Atomic, Closure, Partitioned, Plain, kernel, shared_cells, team, warp};

/// The threads in each team.
pub const SCAN_THREADS: usize = 256;
const MOST_WARPS: usize = SCAN_THREADS / MIN_WARP_WIDTH as usize;

/// A tile's state, which is in the upper half of each word of its value. So it needs no fence.
const UNKNOWN: u32 = 0;
const OWN_TOTAL: u32 = 1;
const RUNNING_TOTAL: u32 = 2;

/// The elements that a team scans: as many as fit 32 registers of each thread.
pub const fn scan_tile<T>() -> usize {
    SCAN_THREADS
        * match size_of::<T>() {
            ..=4 => 32,
            5..=8 => 16,
            9..=16 => 8,
            _ => 2,
        }
}

/// The number of the next tile, and then each tile's value in halves of words.
pub const fn scan_progress_words<T>(tiles: usize) -> usize {
    1 + tiles * size_of::<T>().div_ceil(size_of::<u32>())
}

/// Replaces each element by the combination of all up to it. `progress` starts as zeros.
// The bound leaves each thread 80 registers, so that three teams fit a multiprocessor.
#[kernel(max_threads = 3 * SCAN_THREADS)]
pub fn scan<T: Plain, F: Closure<(T, T), Output = T>>(
    data: Partitioned<T>,
    combine: F,
    progress: &[Atomic<u64>],
) {
    const { assert!(size_of::<T>() != 0) };
    assert!(team::size() == SCAN_THREADS);
    let combine = |a, b| combine.call((a, b));
    match const { scan_tile::<T>() / SCAN_THREADS } {
        32 => in_tile::<T, 8, 4>(data, combine, progress),
        16 => in_tile::<T, 8, 2>(data, combine, progress),
        8 => in_tile::<T, 8, 1>(data, combine, progress),
        _ => in_tile::<T, 2, 1>(data, combine, progress),
    }
}

/// The number of the tile that this team is to work on. Collective.
#[inline(always)]
pub fn take_tile(next: &Atomic<u64>) -> usize {
    let taken = &shared_cells![usize; 1][0];
    if team::thread() == 0 {
        taken.set(next.fetch_add(1) as usize);
    }
    // Orders that write before the reads.
    team::barrier();
    taken.get()
}

/// The lanes of a warp. These kernels' warps are all whole.
#[inline(always)]
pub fn all_lanes() -> LaneMask {
    LaneMask::first(warp::width() as u32)
}

/// The value of the lane `distance` above this one, counted round the warp.
#[inline(always)]
fn of_lane<T: Plain>(value: T, distance: usize) -> T {
    let from = warp::lane().wrapping_add(distance) & (warp::width() - 1);
    // SAFETY: any bits make a plain value.
    unsafe { shuffle(all_lanes(), value, from as u32) }
}

/// Calls `step` with each power of two below the warp's width.
#[inline(always)]
fn doubling(mut step: impl FnMut(usize)) {
    unrolled::<6>(
        #[inline(always)]
        |power| {
            if 1 << power < warp::width() {
                step(1 << power);
            }
        },
    );
}

/// What one instruction can load or store, if it has 16 bytes.
#[repr(C, align(16))]
struct Wide<T>(T);

#[inline(always)]
fn in_tile<T: Plain, const ROWS: usize, const RUN: usize>(
    mut data: Partitioned<T>,
    combine: impl Fn(T, T) -> T,
    progress: &[Atomic<u64>],
) {
    let (tile, length) = (take_tile(&progress[0]), ROWS * RUN * SCAN_THREADS);
    if tile >= data.len().div_ceil(length) {
        return;
    }
    let (start, count) = (
        data.as_mut_ptr().wrapping_add(tile * length),
        (data.len() - tile * length).min(length),
    );
    let is_wide = size_of::<[T; RUN]>() == align_of::<Wide<T>>()
        && count == length
        && start.cast::<Wide<T>>().is_aligned();
    // With one body for both, LLVM would merge the wide loads with the narrow ones.
    // SAFETY: the counter gave this team alone the tile.
    unsafe {
        match is_wide {
            true => in_rows::<T, ROWS, RUN, true>(tile, start, length, combine, progress),
            false => in_rows::<T, ROWS, RUN, false>(tile, start, count, combine, progress),
        }
    }
}

/// # Safety
/// The `count` elements at `start` are this team's alone. If `IS_WIDE`, they are a whole tile of [`Wide`] runs.
#[inline(always)]
unsafe fn in_rows<T: Plain, const ROWS: usize, const RUN: usize, const IS_WIDE: bool>(
    tile: usize,
    start: *mut T,
    count: usize,
    combine: impl Fn(T, T) -> T,
    progress: &[Atomic<u64>],
) {
    let (width, lane, warp) = (warp::width(), warp::lane(), warp::index() % MOST_WARPS);
    // A warp has consecutive rows, each with a run of elements for every lane.
    let place = |row: usize| ((warp * ROWS + row) * width + lane) * RUN;
    let wide = |row: usize| start.wrapping_add(place(row)).cast::<Wide<[T; RUN]>>();
    // What lies past the end affects no element before it.
    // SAFETY: the place is below `count`.
    let read = |place: usize| unsafe { start.add(place.min(count - 1)).read() };
    let mut rows = [[read(place(0)); RUN]; ROWS];
    if IS_WIDE {
        unrolled::<ROWS>(
            #[inline(always)]
            // SAFETY: as the caller promises.
            |row| rows[row] = unsafe { wide(row).read().0 },
        );
    } else {
        unrolled::<ROWS>(
            #[inline(always)]
            |row| {
                unrolled::<RUN>(
                    #[inline(always)]
                    |index| rows[row][index] = read(place(row) + index),
                );
            },
        );
    }
    let after = |before: T, run: &mut [T; RUN]| {
        unrolled::<RUN>(
            #[inline(always)]
            |index| run[index] = combine(before, run[index]),
        );
    };

    let mut total = rows[0][0];
    unrolled::<ROWS>(
        #[inline(always)]
        |row| {
            let run = &mut rows[row];
            unrolled::<RUN>(
                #[inline(always)]
                |index| {
                    if index != 0 {
                        run[index] = combine(run[index - 1], run[index]);
                    }
                },
            );
            let mut through = run[RUN - 1];
            doubling(
                #[inline(always)]
                |distance| {
                    let earlier = of_lane(through, distance.wrapping_neg());
                    if lane >= distance {
                        through = combine(earlier, through);
                    }
                },
            );
            if row != 0 {
                through = combine(total, through);
            }
            let earlier = of_lane(through, usize::MAX);
            if row != 0 || lane != 0 {
                after(if lane == 0 { total } else { earlier }, run);
            }
            // SAFETY: any bits make a plain value.
            total = unsafe { broadcast(all_lanes(), through, width as u32 - 1) };
        },
    );

    let (totals, earlier_tiles) = (shared_cells![T; MOST_WARPS], &shared_cells![T; 1][0]);
    if lane == 0 {
        totals[warp].set(total);
    }
    // Orders the warps' totals before their reads, and all reads of the tile before its writes.
    team::barrier();
    let of_warps = |count: usize| {
        totals
            .iter()
            .take(count)
            .map(|it| it.get())
            .reduce(&combine)
    };
    if let Some(own) = (warp == 0)
        .then(|| of_warps(SCAN_THREADS / width))
        .flatten()
    {
        let before = look_back(tile, own, &combine, progress);
        before
            .filter(|_| lane == 0)
            .inspect(|&before| earlier_tiles.set(before));
    }
    // Orders that write before the reads.
    team::barrier();
    let before = match ((tile != 0).then(|| earlier_tiles.get()), of_warps(warp)) {
        (Some(tiles), Some(warps)) => Some(combine(tiles, warps)),
        (tiles, warps) => tiles.or(warps),
    };
    unrolled::<ROWS>(
        #[inline(always)]
        |row| {
            let mut run = rows[row];
            if let Some(before) = before {
                after(before, &mut run);
            }
            if IS_WIDE {
                // SAFETY: the run is in this team's tile, is aligned, and is this thread's alone.
                unsafe { wide(row).write(Wide(run)) };
            } else {
                unrolled::<RUN>(
                    #[inline(always)]
                    |index| {
                        if place(row) + index < count {
                            // SAFETY: the place is in this team's tile, and is this thread's alone.
                            unsafe { start.add(place(row) + index).write(run[index]) };
                        }
                    },
                );
            }
        },
    );
}

/// Gives lane 0 the combination of all earlier tiles, and publishes this one's. A whole warp calls it.
#[inline(always)]
fn look_back<T: Plain>(
    tile: usize,
    own: T,
    combine: impl Fn(T, T) -> T,
    states: &[Atomic<u64>],
) -> Option<T> {
    let publish = |state: u32, value: T| {
        let mut word = scan_progress_words::<T>(tile);
        if warp::lane() == 0 {
            map_pieces(value, |half: MaybeUninit<u32>| {
                // SAFETY: it is frozen.
                let bits = unsafe { frozen(half).assume_init() };
                states[word].store(u64::from(state) << 32 | u64::from(bits));
                word += 1;
                half
            });
        }
    };
    let read = |tile: usize| {
        let (mut word, mut state) = (scan_progress_words::<T>(tile), None);
        let value = map_pieces(own, |_| {
            let bits = states[word].load();
            word += 1;
            // Halves of two states are no value.
            let this = (bits >> 32) as u32;
            state = Some(if state.is_none_or(|it| it == this) {
                this
            } else {
                UNKNOWN
            });
            MaybeUninit::new(bits as u32)
        });
        // SAFETY: any bits make a plain value.
        (state.unwrap_or(UNKNOWN), unsafe { value.assume_init() })
    };

    let (mut before, mut end) = (None, tile);
    if tile != 0 {
        publish(OWN_TOTAL, own);
    }
    while end != 0 {
        // Tile 0 only ever has a running total, so lanes that would pass it are not counted.
        let (state, mut value) = read(end.saturating_sub(1 + warp::lane()));
        if !Target::ballot(all_lanes(), state == UNKNOWN).is_empty() {
            continue;
        }
        let complete = Target::ballot(all_lanes(), state == RUNNING_TOTAL);
        let count = if complete.is_empty() {
            warp::width()
        } else {
            complete.lowest() as usize + 1
        };
        doubling(
            #[inline(always)]
            |distance| {
                let earlier = of_lane(value, distance);
                if warp::lane() + distance < count {
                    value = combine(earlier, value);
                }
            },
        );
        before = Some(before.map_or(value, |later| combine(value, later)));
        end = if complete.is_empty() {
            end.saturating_sub(count)
        } else {
            0
        };
    }
    publish(
        RUNNING_TOTAL,
        before.map_or(own, |before| combine(before, own)),
    );
    before
}
