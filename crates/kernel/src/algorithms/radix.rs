//! A radix sort that moves the keys once for each of their bytes.
//!
//! A first launch counts every byte's digits. In each later one a team orders its tile by one digit,
//! and finds where each digit's keys go by looking back over earlier tiles, as [`scan`](super::scan)
//! does (Adinets and Merrill's Onesweep).

use devicertl::arch::{Gpu, MIN_WARP_WIDTH, Target};
use devicertl::sync::warp::matching;

use super::Key;
use super::prefix::{all_lanes, take_tile};
use super::unrolled::unrolled;
use crate::team::Cell;
use crate::{Atomic, Partitioned, Team, grid, kernel, shared, shared_cells, team, warp};

/// The threads in each team.
pub const SORT_THREADS: usize = 512;
/// In place of a byte's position, asks for the counts.
pub const COUNTING: u32 = u32::MAX;

const DIGITS: usize = 256;
const MOST_BYTES: usize = 8;
const MOST_WARPS: usize = SORT_THREADS / MIN_WARP_WIDTH as usize;

/// `progress` has each byte's next tile, then each byte's counts, then each tile's.
const COUNTS: usize = MOST_BYTES;
const TILES: usize = COUNTS + MOST_BYTES * DIGITS;
/// Above a tile's count stands how far it has got. That only grows, so no pass need clear it.
const STAGE_SHIFT: u32 = 56;

/// Team-shared memory for a tile's keys, or for the counts.
type Room = [u64; 4096];

/// The keys that a team orders.
pub const fn sort_tile<K>() -> usize {
    SORT_THREADS * if size_of::<K>() <= 4 { 16 } else { 8 }
}

/// The length of `progress`.
pub const fn sort_progress_words(tiles: usize) -> usize {
    TILES + tiles * DIGITS
}

/// Moves the keys into the order of their byte at `place`, and keeps the order of those in which it
/// is equal. `progress` is zeros before the launch for [`COUNTING`](super::needs::COUNTING).
// The bound leaves each thread 64 registers, so that two teams fit a multiprocessor.
#[kernel(max_threads = 2 * SORT_THREADS)]
pub fn sort<K: Key>(from: &[K], to: Partitioned<K>, place: u32, progress: &[Atomic<u64>]) {
    assert!(
        team::size() == SORT_THREADS && (place == COUNTING || (place as usize) < size_of::<K>())
    );
    let room = shared!(Room);
    match (place, const { sort_tile::<K>() / SORT_THREADS }) {
        // SAFETY: the room is large and aligned enough for either use, and a launch makes only one.
        (COUNTING, _) => count(from, unsafe { &*room.cast() }, progress),
        // SAFETY: likewise.
        (_, 16) => move_tile::<K, 16>(from, to, place, unsafe { &*room.cast() }, progress),
        // SAFETY: likewise.
        _ => move_tile::<K, 8>(from, to, place, unsafe { &*room.cast() }, progress),
    }
}

#[inline(always)]
fn count<K: Key>(
    keys: &[K],
    counts: &[[Atomic<u32, Team>; DIGITS]; MOST_BYTES],
    progress: &[Atomic<u64>],
) {
    let used = || team::indices(0..size_of::<K>() * DIGITS);
    used().for_each(|at| counts.as_flattened()[at].store(0));
    // Orders the zeros before the additions.
    team::barrier();
    let add = |key: K| {
        (0..size_of::<K>())
            .for_each(|place| _ = counts[place][key.digit(place as u32)].fetch_add(1))
    };
    // Atomics keep their order, so several keys are loaded ahead of them.
    const AHEAD: usize = 8;
    let part = keys.len() / AHEAD;
    for index in grid::indices(0..part) {
        let mut loaded = [K::GREATEST; AHEAD];
        unrolled::<AHEAD>(
            #[inline(always)]
            |step| loaded[step] = keys[step * part + index],
        );
        unrolled::<AHEAD>(
            #[inline(always)]
            |step| add(loaded[step]),
        );
    }
    grid::indices(AHEAD * part..keys.len()).for_each(|index| add(keys[index]));
    // Orders the additions before the reads.
    team::barrier();
    used().for_each(|at| {
        _ = progress[COUNTS + at].fetch_add(counts.as_flattened()[at].load().into())
    });
}

#[inline(always)]
fn move_tile<K: Key, const ROWS: usize>(
    from: &[K],
    mut to: Partitioned<K>,
    place: u32,
    ordered: &[[Cell<K>; SORT_THREADS]; ROWS],
    progress: &[Atomic<u64>],
) {
    let (thread, width, lane, warp) = (
        team::thread(),
        warp::width(),
        warp::lane(),
        warp::index() % MOST_WARPS,
    );
    let (ordered, length) = (ordered.as_flattened(), ROWS * SORT_THREADS);
    // For each warp and digit: its keys so far, and later the position of the first in the tile.
    let counts = shared_cells![[u16; DIGITS]; MOST_WARPS];
    unrolled::<{ MOST_WARPS * DIGITS / SORT_THREADS }>(
        #[inline(always)]
        |row| counts.as_flattened()[row * SORT_THREADS + thread % SORT_THREADS].set(0),
    );
    // Its barrier also orders the zeros before the counting.
    let tile = take_tile(&progress[place as usize]);
    let Some(own) = from
        .get(tile.saturating_mul(length)..)
        .filter(|it| !it.is_empty())
    else {
        return;
    };
    let position = |row: usize| (warp * ROWS + row) * width + lane;
    let mut keys = [K::GREATEST; ROWS];
    if own.len() >= length {
        unrolled::<ROWS>(
            #[inline(always)]
            |row| keys[row] = own[position(row) % length],
        );
    } else {
        // The places past the end sort last, and no tile follows that would count them.
        unrolled::<ROWS>(
            #[inline(always)]
            |row| keys[row] = own.get(position(row)).copied().unwrap_or(K::GREATEST),
        );
    }

    let mut ranks = [0_u16; ROWS];
    unrolled::<ROWS>(
        #[inline(always)]
        |row| {
            let digit = keys[row].digit(place);
            let (peers, count) = (matching(all_lanes(), digit as u32, 8), &counts[warp][digit]);
            let (before, below) = (count.get(), peers.rank(lane as u32) as u16);
            // Orders the lanes' reads before the write.
            Target::sync_lanes(all_lanes());
            if below == 0 {
                count.set(before.wrapping_add(peers.count() as u16));
            }
            // Orders the write before the next row's reads.
            Target::sync_lanes(all_lanes());
            ranks[row] = before.wrapping_add(below);
        },
    );
    // Orders each warp's counts before the sums.
    team::barrier();

    // Each of the first threads looks after one digit.
    let (digit, has_digit, warps) = (thread % DIGITS, thread < DIGITS, SORT_THREADS / width);
    let of_warps = || {
        counts
            .iter()
            .take(if has_digit { warps } else { 0 })
            .map(|it| &it[digit])
    };
    let total: u32 = of_warps().map(|it| u32::from(it.get())).sum();
    let state = |tile: usize| &progress[TILES + tile * DIGITS + digit];
    let (counted, placed) = (u64::from(2 * place + 1), u64::from(2 * place + 2));
    if has_digit && tile != 0 {
        state(tile).store(counted << STAGE_SHIFT | u64::from(total));
    }
    let first = team::scan(total, u32::wrapping_add).wrapping_sub(total);
    of_warps().fold(first as u16, |next, count| {
        let own = count.get();
        count.set(next);
        next.wrapping_add(own)
    });
    // Orders the positions before their reads.
    team::barrier();
    unrolled::<ROWS>(
        #[inline(always)]
        |row| {
            let position = counts[warp][keys[row].digit(place)]
                .get()
                .wrapping_add(ranks[row]);
            ordered[usize::from(position) % length].set(keys[row]);
        },
    );

    let mut destination = 0;
    if tile == 0 {
        let all = if has_digit {
            progress[COUNTS + place as usize * DIGITS + digit].load()
        } else {
            0
        };
        destination = team::scan(all, u64::wrapping_add).wrapping_sub(all);
    }
    // For each digit, what turns a position in the tile into one in `to`.
    let shifts = shared_cells![usize; DIGITS];
    if has_digit {
        let (mut end, mut is_complete) = (tile, false);
        while !is_complete {
            let word = end
                .checked_sub(1)
                .map_or(placed << STAGE_SHIFT, |earlier| state(earlier).load());
            if word >> STAGE_SHIFT >= counted {
                destination = destination.wrapping_add(word & ((1 << STAGE_SHIFT) - 1));
                end = end.wrapping_sub(1);
                is_complete = word >> STAGE_SHIFT != counted;
            }
        }
        state(tile).store(placed << STAGE_SHIFT | destination.wrapping_add(total.into()));
        shifts[digit].set((destination as usize).wrapping_sub(first as usize));
    }
    // Orders the keys and the shifts before their reads.
    team::barrier();
    unrolled::<ROWS>(
        #[inline(always)]
        |row| {
            let position = row * SORT_THREADS + thread % SORT_THREADS;
            let key = ordered[position].get();
            let index = shifts[key.digit(place)].get().wrapping_add(position);
            if position < own.len() && index < to.len() {
                // SAFETY: it is in the buffer, which nothing reads during the launch.
                unsafe { to.as_mut_ptr().add(index).write(key) };
            }
        },
    );
}
