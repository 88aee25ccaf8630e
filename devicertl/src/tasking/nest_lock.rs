//! A lock that the task which holds it may set again.

use crate::debug::check;
use crate::heap::Heap;
use crate::state::task_state;
use crate::sync::lock::Lock;

/// An `omp_nest_lock_t`: a lock whose word counts how often it is set, then a word for its holder.
#[derive(Clone, Copy)]
pub struct NestLock {
    lock: Lock,
    /// The holder's name, or 0. It needs no ordering, since only the holder can read its own name.
    holder: Lock,
}

/// A number for the current task. It comes from the address of the task's state, so no two tasks
/// that are alive have the same, even in different kernels.
fn own_name() -> u32 {
    Heap::program().name((&raw const *task_state::obtain()).cast_mut())
}

impl NestLock {
    /// # Safety
    /// The two `words` stay valid, and only this type accesses them.
    pub unsafe fn at(words: *mut u32) -> Self {
        // SAFETY: the caller vouches for both.
        unsafe {
            Self {
                lock: Lock::at(words),
                holder: Lock::at(words.add(1)),
            }
        }
    }

    pub fn init(self) {
        self.lock.set_value(0);
        self.holder.set_value(0);
    }

    pub fn destroy(self) {
        self.lock.destroy();
    }

    /// Returns how often the lock is now set, or 0 if another task holds it and `take` fails.
    fn set_with(self, take: impl FnOnce(Lock) -> bool) -> u32 {
        let name = own_name();
        if self.holder.value() == name {
            self.lock.set_value(self.lock.value() + 1);
        } else if take(self.lock) {
            self.holder.set_value(name);
        } else {
            return 0;
        }
        self.lock.value()
    }

    pub fn set(self) {
        self.set_with(|lock| {
            lock.acquire();
            true
        });
    }

    pub fn test(self) -> u32 {
        self.set_with(Lock::try_acquire)
    }

    pub fn unset(self) {
        check!(
            self.holder.value() == own_name(),
            "a nest lock was released that is not held by this task"
        );
        match self.lock.value() {
            ..=1 => {
                self.holder.set_value(0);
                self.lock.release();
            }
            count => self.lock.set_value(count - 1),
        }
    }
}
