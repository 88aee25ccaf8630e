//! Where a team's threads queue for a lock, so that only one of them at a time asks the device for
//! it, and they hand it on through team-shared memory.

use super::Atomic;
use crate::arch::{Gpu, Scope, Target, Team};
use crate::mapping::copies;
use crate::mapping::storage::team_cell;

/// Locks that one team can queue for at once. The threads of any more ask the device directly.
const QUEUES: usize = 4;
/// Hand-overs after which other teams get their chance.
const LONGEST_STREAK: u32 = 256;
/// A queue's key is the lock's address, shifted up to leave room for a count of members.
const MEMBER_BITS: u32 = 11;

#[repr(C, align(8))]
pub struct Queue {
    key_and_members: Atomic<u64, Team>,
    next_ticket: Atomic<u32, Team>,
    serving: Atomic<u32, Team>,
    /// How many members have held the lock since the team took it, or 0 if the team has not.
    streak: Atomic<u32, Team>,
}

team_cell!(queues: [Queue; QUEUES]);

/// Called by one thread, before the kernel's first barrier.
pub fn reset() {
    for index in 0..QUEUES as u32 {
        queues().at(index).set(Queue {
            key_and_members: Atomic::new(0),
            next_ticket: Atomic::new(0),
            serving: Atomic::new(0),
            streak: Atomic::new(0),
        });
    }
}

fn members(word: u64) -> u64 {
    word % (1 << MEMBER_BITS)
}

impl Queue {
    fn for_lock(lock: usize) -> Option<(&'static Self, u64)> {
        let index = (lock >> 3 ^ lock >> 5) as u32;
        copies::is_set_up().then(|| (queues().at(index).shared(), (lock as u64) << MEMBER_BITS))
    }

    /// Joins the queue for `lock`, unless another lock is using it.
    pub fn join(lock: usize) -> Option<&'static Self> {
        let (queue, key) = Self::for_lock(lock)?;
        let joined = queue.key_and_members.update(|word| match members(word) {
            0 => Some(key + 1),
            count => (word - count == key).then_some(word + 1),
        });
        joined.map(|_| queue)
    }

    /// The queue through which the caller holds `lock`, if it came through one.
    pub fn holding(lock: usize) -> Option<&'static Self> {
        let (queue, key) = Self::for_lock(lock)?;
        let word = queue.key_and_members.load();
        let ours = members(word) > 0 && word - members(word) == key;
        // Reads the streak after the key, or it could be that of the queue's previous lock.
        Team::acquire();
        (ours && queue.streak.load() > 0).then_some(queue)
    }

    /// Waits for this member's turn, and calls `take` if the lock did not come with it.
    pub fn wait(&self, take: impl FnOnce()) {
        let ticket = self.next_ticket.add(1);
        loop {
            match ticket.wrapping_sub(self.serving.load()) {
                0 => break,
                // Until the team has the lock, spinning would only slow the team that does.
                _ if self.streak.load() == 0 => Target::pause(256),
                1..4 => {}
                ahead => Target::pause(ahead * 16),
            }
        }
        // Takes in the previous member's critical section.
        Team::acquire();
        let streak = self.streak.load();
        if streak == 0 {
            take();
        }
        self.streak.store(streak + 1);
    }

    /// Ends this member's turn, and calls `give_back` unless the next one gets the lock with it.
    pub fn leave(&self, give_back: impl FnOnce()) {
        let next = self.serving.load().wrapping_add(1);
        if self.next_ticket.load() == next || self.streak.load() >= LONGEST_STREAK {
            self.streak.store(0);
            give_back();
        }
        // Publishes the critical section and the streak to the next member, or to the next lock.
        Team::release();
        self.serving.store(next);
        self.key_and_members.subtract(1);
    }
}
