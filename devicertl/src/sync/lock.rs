//! A lock that excludes every other thread on the device.

use super::lock_queue::Queue;
pub use super::lock_queue::reset;
use super::{Atomic, wait_with_backoff, warp};
use crate::arch::{Device, Gpu, Scope, Target, stay_generic};
use crate::debug::{check, stop};
use crate::environment::LOCKS_ARE_SERIALISED;

/// The first word of an `omp_lock_t` or of a critical section's name: 0 when free.
#[derive(Clone, Copy)]
pub struct Lock(*mut u32);

impl Lock {
    /// # Safety
    /// `word` stays valid, and only this type accesses it.
    pub unsafe fn at(word: *mut u32) -> Self {
        Self(word)
    }

    /// The word as an atomic, unless it is on a thread's stack. A lock there has no other user, and
    /// NVIDIA has no atomics there.
    fn atomic(self) -> Option<&'static Atomic<u32, Device>> {
        // SAFETY: the constructor's caller vouched for the word, and it is not on a stack.
        (!Target::is_private(self.0.cast())).then(|| unsafe { Atomic::at(self.0) })
    }

    /// The lock's word. The holder may keep any number but 0 in it, as a nest lock's count.
    pub fn value(self) -> u32 {
        // SAFETY: without an atomic, only this thread reaches the word.
        self.atomic()
            .map_or_else(|| unsafe { self.0.read() }, Atomic::load)
    }

    pub fn set_value(self, value: u32) {
        match self.atomic() {
            Some(word) => word.store(value),
            // SAFETY: only this thread reaches the word.
            None => unsafe { self.0.write(value) },
        }
    }

    pub fn destroy(self) {
        check!(self.value() == 0, "a lock was destroyed while it was held");
    }

    pub fn try_acquire(self) -> bool {
        stay_generic();
        if self.value() != 0 {
            return false;
        }
        let Some(word) = self.atomic() else {
            self.set_value(1);
            return true;
        };
        let taken = word.compare_and_swap(0, 1) == 0;
        if taken {
            // Takes in the critical sections of earlier holders.
            Device::acquire();
        }
        taken
    }

    pub fn acquire(self) {
        if Target::LOCKSTEP && LOCKS_ARE_SERIALISED == 0 && Target::active_lanes().count() > 1 {
            return self.acquire_in_lockstep();
        }
        let take = || wait_with_backoff(2048, || self.try_acquire());
        match self.atomic().and_then(|_| Queue::join(self.0.addr())) {
            Some(queue) => queue.wait(take),
            None => take(),
        }
    }

    /// Acquires without the pass's help. Lanes in lockstep can only return together, so they take
    /// all of their locks or none, and two of them must not want the same one.
    #[cold]
    #[inline(never)]
    fn acquire_in_lockstep(self) {
        let lanes = Target::active_lanes();
        let address = self.0.addr();
        for lane in lanes.iter() {
            // SAFETY: `lane` is one of `lanes`.
            let theirs = unsafe { warp::broadcast(lanes, address, lane) };
            if theirs == address && lane != Target::lane() && self.atomic().is_some() {
                stop!(
                    "lanes of one wavefront wait for the same lock, which would never end; \
                     build with `devicertl cc`, which serialises them"
                );
            }
        }
        let mut attempt = crate::mapping::team().wrapping_mul(31) + crate::mapping::thread() / 32;
        loop {
            let taken = self.try_acquire();
            if Target::ballot(lanes, !taken).is_empty() {
                return;
            }
            if taken {
                self.set_value(0);
            }
            // Uneven pauses keep two wavefronts from taking each other's locks for ever.
            attempt = attempt.wrapping_mul(0x2c92_77b5).wrapping_add(1);
            (0..=attempt >> 28).for_each(|_| Target::pause(256));
        }
    }

    pub fn release(self) {
        stay_generic();
        check!(self.value() != 0, "a lock that is not held was released");
        let give_back = || {
            // Publishes the critical section, and those of the team's earlier holders.
            Device::release();
            self.set_value(0);
        };
        Queue::leave(self.0.addr(), give_back);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    /// Host threads stand for one team. There are more locks than queues.
    #[test]
    fn holders_exclude_each_other_through_a_queue_or_past_it() {
        const LOCKS: usize = 9;
        // SAFETY: no other thread has started, and no other test uses the team's state.
        unsafe {
            crate::mapping::per_file::mark_running(false);
            reset();
        }
        let words = [const { AtomicU32::new(0) }; LOCKS];
        let counts = [const { AtomicU32::new(0) }; LOCKS];
        let work = |thread: usize| {
            for turn in 0..40 * LOCKS {
                let which = (turn + thread / 2) % LOCKS;
                // SAFETY: the word outlives the threads.
                let lock = unsafe { Lock::at(words[which].as_ptr()) };
                if turn % 5 != thread || !lock.try_acquire() {
                    lock.acquire();
                }
                let seen = counts[which].load(Relaxed);
                std::thread::yield_now();
                counts[which].store(seen + 1, Relaxed);
                lock.release();
            }
        };
        std::thread::scope(|scope| {
            (0..3).for_each(|thread| drop(scope.spawn(move || work(thread))))
        });
        assert_eq!(counts.map(AtomicU32::into_inner), [120; LOCKS]);
        assert_eq!(words.map(AtomicU32::into_inner), [0; LOCKS]);
    }
}
