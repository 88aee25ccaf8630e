//! Grids of several dimensions, memory that a launch sizes, and work for streams.

use devicertl_kernel::prelude::*;

/// Each thread's places, at its number in the grid.
#[kernel]
pub fn places_xyz(out: Partitioned<[[usize; 3]; 6]>, total: Reduction<usize>) {
    for (_, places) in out {
        *places = [
            team::thread_xyz(),
            team::size_xyz(),
            team::index_xyz(),
            grid::teams_xyz(),
            grid::thread_xyz(),
            grid::size_xyz(),
        ];
    }
    total.reduce(grid::thread(), |a, b| a + b);
}

/// Adds, so that an element with two owners shows.
#[kernel]
pub fn add_transposed<const D: usize>(from: View<u32, D>, to: PartitionedView<u32, D>) {
    for (mut place, element) in to {
        place.reverse();
        *element += from[place];
    }
}

instantiate!(add_transposed::<2>, add_transposed::<3>);

/// Turns each team's numbers round by one, through two arrays that must not overlap.
#[kernel]
pub fn rotate(mut data: Partitioned<u32>, bytes: &[team::Cell<u8>], words: &[team::Cell<u64>]) {
    let (me, next) = (team::thread(), (team::thread() + 1) % team::size());
    for (_, x) in data.iter_mut() {
        bytes[me].set(*x as u8);
        words[me].set((*x >> 8).into());
    }
    team::barrier();
    for (_, x) in data {
        *x = (words[next].get() as u32) << 8 | u32::from(bytes[next].get());
    }
}

/// One step of a generator of random numbers.
pub fn next_random(x: u32) -> u32 {
    (x ^ x >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(1)
}

/// Takes long enough for work that did not wait for it to overtake it.
#[kernel]
pub fn churn(steps: u32, from: &[u32], to: Partitioned<u32>) {
    to.into_iter()
        .for_each(|(i, x)| *x = (0..steps).fold(from[i], |x, _| next_random(x)));
}
