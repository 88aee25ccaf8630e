//! A generator that any number of threads can share.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

/// SplitMix64. Its state is a counter, so one atomic addition takes any number of draws. The atomics
/// order nothing: they only keep two threads from taking the same draw.
pub struct Generator(AtomicU64);

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

impl Generator {
    pub const fn new(state: u64) -> Self {
        Self(AtomicU64::new(state))
    }

    pub fn state(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn set_state(&self, state: u64) {
        self.0.store(state, Relaxed);
    }

    /// The next `count` numbers.
    pub fn draw(&self, count: usize) -> impl Iterator<Item = u64> {
        let first = self.0.fetch_add(STEP.wrapping_mul(count as u64), Relaxed);
        (0..count as u64).map(move |index| {
            let bits = first.wrapping_add(STEP.wrapping_mul(index + 1));
            let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        })
    }
}
