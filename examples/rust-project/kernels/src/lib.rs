#![no_std]

use devicertl_kernel::{Atomic, grid, kernel, shared, team};

/// Counts each value of a byte. A team counts in its own fast memory, and then adds to `counts`.
#[kernel]
pub fn histogram(bytes: &[u8], counts: &[Atomic<u32>]) {
    let ours = shared!([u32; 256] = 0);
    for i in grid::indices(0..bytes.len()) {
        ours[usize::from(bytes[i])].fetch_add(1);
    }
    team::barrier();
    for value in team::indices(0..256) {
        counts[value].fetch_add(ours[value].load());
    }
}
